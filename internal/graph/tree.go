package graph

import "secret-audit/internal/api/ident"

// tree holds, by vertex, the way to some Secrets that has the fewest steps. It is a search backward from them.
type tree []nextHop

type nextHop struct {
	// index is that of the edge to take. It is -1 at the Secrets themselves.
	index, steps int32
	leads        bool
	// last is the level of the last step.
	last level
}

// beats is the order of the search forward: fewer steps, and then the stronger last step.
func (b nextHop) beats(other nextHop) bool {
	return !other.leads || b.steps < other.steps || b.steps == other.steps && b.last < other.last
}

type treeKey struct {
	scope ident.Scope
	level level
}

// arrivals lists every edge by its end: those into vertex i are edges[first[i]:first[i+1]].
type arrivals struct {
	first []int32
	edges []arrival
}

type arrival struct{ from, index int32 }

func indexArrivals(vertices []*vertex) *arrivals {
	a := &arrivals{first: make([]int32, len(vertices)+2)}
	for _, v := range vertices {
		for i := range v.edges {
			a.first[v.edges[i].to.id+2]++
		}
	}
	for i := 1; i < len(a.first); i++ {
		a.first[i] += a.first[i-1]
	}
	// The offset of vertex i is now at first[i+1]. Filling advances it to that of vertex i+1, which belongs there.
	a.edges = make([]arrival, a.first[len(a.first)-1])
	for _, v := range vertices {
		for i := range v.edges {
			next := &a.first[v.edges[i].to.id+1]
			a.edges[*next] = arrival{v.id, int32(i)}
			*next++
		}
	}
	return a
}

func (g *Graph) arrivalsAt(vertex int32) []arrival {
	if g.incoming == nil {
		g.incoming = indexArrivals(g.vertices)
	}
	return g.incoming.edges[g.incoming.first[vertex]:g.incoming.first[vertex+1]]
}

// leadingTo tells, by vertex, whether a chain of any level leads from it to any of some Secrets.
func (g *Graph) leadingTo(asked ident.Scope) []bool {
	leads := make([]bool, len(g.vertices))
	var queue []int32
	add := func(vertex int32) {
		if !leads[vertex] {
			leads[vertex] = true
			queue = append(queue, vertex)
		}
	}
	for _, v := range g.vertices {
		if v.secrets != nil && v.secrets.Overlaps(asked) {
			add(v.id)
		}
	}
	for i := 0; i < len(queue); i++ { // The queue grows meanwhile.
		for _, in := range g.arrivalsAt(queue[i]) {
			add(in.from)
		}
	}
	return leads
}

func (g *Graph) treeTo(scope ident.Scope, l level) tree {
	key := treeKey{scope, l}
	if t := g.trees[key]; t != nil {
		return t
	}
	t := make(tree, len(g.vertices))
	// queues holds the vertices at this many steps, and those at one more.
	var queues [2][]int32
	for _, v := range g.covering(scope) {
		t[v.id] = nextHop{index: -1, leads: true}
		queues[0] = append(queues[0], v.id)
	}
	for steps := int32(0); len(queues[0]) > 0; steps++ {
		for i := 0; i < len(queues[0]); i++ {
			to := queues[0][i]
			for _, in := range g.arrivalsAt(to) {
				from, e := &t[in.from], &g.vertices[in.from].edges[in.index]
				more := length(e)
				way := nextHop{index: in.index, steps: steps + more, leads: true, last: t[to].last}
				if steps == 0 && more == 1 {
					way.last = e.level
				}
				switch {
				case e.level > l:
				case way.beats(*from):
					*from = way
					queues[more] = append(queues[more], in.from)
				case more == 1 && !from.beats(way):
					from.index = min(from.index, in.index) // The plainer routes come first.
				}
			}
		}
		queues = [2][]int32{queues[1], queues[0][:0]}
	}
	const treesKept = 6
	if g.trees == nil || len(g.trees) >= treesKept {
		g.trees = map[treeKey]tree{}
	}
	g.trees[key] = t
	return t
}

func length(e *edge) int32 {
	if e != nil && e.use != nil {
		return 1
	}
	return 0
}

func (t tree) pathFrom(from *vertex, l level, by edgeFilter) []*edge {
	var first *edge
	for i := range from.edges {
		e := &from.edges[i]
		if rest := t[e.to.id]; rest.leads && e.level <= l && by(e) && (first == nil || rest.steps+length(e) < t[first.to.id].steps+length(first)) {
			first = e
		}
	}
	return t.extend(nil, first)
}

// extend appends an edge to a path, and then the way from it to the tree's Secrets.
func (t tree) extend(path []*edge, e *edge) []*edge {
	for e != nil {
		path = append(path, e)
		if next := t[e.to.id].index; next >= 0 {
			e = &e.to.edges[next]
		} else {
			e = nil
		}
	}
	return path
}
