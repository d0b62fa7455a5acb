package graph

import (
	"cmp"
	"slices"

	"secret-audit/internal/api/ident"
)

// A witness is one chain with the fewest steps. Most are found by a short search forward from the
// subject. Where that grows too large, one search backward from the Secrets serves every subject.

// shortSearch is the number of edges after which a search forward has grown too large.
const shortSearch = 1024

// trail is how a search got to a vertex.
type trail struct {
	edge *edge
	// other is the vertex before.
	other *vertex
}

// search is a breadth-first search in which only an edge that starts a step has a length.
type search struct {
	// places has, by vertex, 1 plus its index in visited, or 0.
	places  []int32
	visited []visit
	// near is a queue, of which the first popped visits are done.
	near, later []visit
	popped      int
}

// newSearch ends the graph's last search, and takes over its room.
func (g *Graph) newSearch() *search {
	s := g.spareSearch
	if s.places == nil {
		s.places = make([]int32, len(g.vertices))
	}
	for _, v := range s.visited {
		s.places[v.at.id] = 0
	}
	*s = search{places: s.places, visited: s.visited[:0], near: s.near[:0], later: s.later[:0]}
	return s
}

// trailTo is for a vertex that pop has given.
func (s *search) trailTo(v *vertex) trail { return s.visited[s.places[v.id]-1].trail }

type visit struct {
	at *vertex
	trail
}

func (s *search) push(at *vertex, t trail) {
	if s.places[at.id] > 0 {
		return
	}
	if length(t.edge) > 0 {
		s.later = append(s.later, visit{at, t})
	} else {
		s.near = append(s.near, visit{at, t})
	}
}

func (s *search) pop() *vertex {
	for s.popped < len(s.near) || len(s.later) > 0 {
		if s.popped == len(s.near) {
			// Of two chains that are equally long, the one whose last step is stronger is plainer.
			slices.SortStableFunc(s.later, func(a, b visit) int { return cmp.Compare(a.edge.level, b.edge.level) })
			s.near, s.later = s.later, s.near[:0]
			s.popped = 0
		}
		v := s.near[s.popped]
		s.popped++
		if s.places[v.at.id] == 0 {
			s.visited = append(s.visited, v)
			s.places[v.at.id] = int32(len(s.visited)) //nolint:gosec // No vertex is visited twice.
			return v.at
		}
	}
	return nil
}

func (s *search) pushEdges(from, other *vertex, l level, by edgeFilter) {
	for i := range from.edges {
		if e := &from.edges[i]; e.level <= l && by(e) {
			s.push(e.to, trail{edge: e, other: other})
		}
	}
}

// pathTo is the edges of a forward search that lead to v.
func (s *search) pathTo(v *vertex) []*edge {
	var path []*edge
	for ; v != nil && s.trailTo(v).edge != nil; v = s.trailTo(v).other {
		path = append(path, s.trailTo(v).edge)
	}
	slices.Reverse(path)
	return path
}

// witnesses finds a chain to each scope, or nil where there is none.
func (g *Graph) witnesses(from *vertex, l level, by edgeFilter, scopes []ident.Scope) [][]*edge {
	if len(scopes) == 0 {
		return nil
	}
	paths := make([][]*edge, len(scopes))
	wanted := map[*vertex][]int{}
	for i, scope := range scopes {
		for _, v := range g.covering(scope) {
			wanted[v] = append(wanted[v], i)
		}
	}
	useful := anyEdge
	if len(scopes) == 1 {
		if atom, known := g.space.index(scopes[0]); known {
			useful = func(e *edge) bool { return g.reach(e.to, l).root.next(atom) == atom }
		}
	}
	const edgesPerScope = 128
	s := g.newSearch()
	s.pushEdges(from, nil, l, by)
	for open, budget := len(scopes), shortSearch+edgesPerScope*len(scopes); open > 0 && budget > 0; {
		v := s.pop()
		if v == nil {
			return paths
		}
		for _, i := range wanted[v] {
			if paths[i] == nil {
				paths[i] = s.pathTo(v)
				open--
			}
		}
		budget -= len(v.edges)
		if budget > 0 {
			s.pushEdges(v, v, l, useful)
		}
	}
	for i, scope := range scopes {
		if paths[i] == nil {
			paths[i] = g.treeTo(scope, l).pathFrom(from, l, by)
		}
	}
	return paths
}

func (g *Graph) covering(scope ident.Scope) []*vertex {
	var found []*vertex
	for _, wider := range covers(scope) {
		if v := g.scopes[wider]; v != nil {
			found = append(found, v)
		}
	}
	return found
}
