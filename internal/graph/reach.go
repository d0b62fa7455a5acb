package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// closure holds what each vertex reaches by edges of one level or stronger. It is Tarjan's
// search for strongly connected components, run from a vertex when that is first asked about.
type closure struct {
	space  *space
	level  level
	blocks Blocks
	// all holds the closures of every level. Most vertices reach the same in each, and then share one set.
	all   *[levels]*closure
	reach []*node
	// atomOf is positive for a vertex that is one Secret and leads no further. There are too many to keep a set for each.
	atomOf []int32
	// order is 0 for a vertex not yet visited, and finished once its reach is final.
	order   []int32
	stack   []*vertex
	visited int32
	// sets and atoms are room for gather.
	sets  []*node
	atoms []int
}

const finished = -1

func (g *Graph) reach(v *vertex, l level) Set {
	if g.closures[l] == nil {
		g.startClosures()
	}
	c := g.closures[l]
	if c.order[v.id] == 0 {
		c.visit(v)
	}
	return Set{g.space, c.reach[v.id]}
}

func (g *Graph) startClosures() {
	atomOf := make([]int32, len(g.vertices))
	for _, v := range g.vertices {
		if s := v.secrets; s != nil && len(v.edges) == 0 && s.IsOne() {
			if i, known := g.space.index(g.space.standIn(*s)); known {
				atomOf[v.id] = int32(i) //nolint:gosec // Memory ends long before 2³¹ atoms.
			}
		}
	}
	for l := range levels {
		g.closures[l] = &closure{
			space: g.space, level: l, blocks: g.blocks, all: &g.closures, atomOf: atomOf, reach: make([]*node, len(g.vertices)), order: make([]int32, len(g.vertices)),
		}
	}
}

// visit returns the earliest unfinished vertex that v leads back to.
func (c *closure) visit(v *vertex) int32 {
	c.visited++
	c.order[v.id] = c.visited
	low, depth := c.visited, len(c.stack)
	c.stack = append(c.stack, v)
	for i := range v.edges {
		if e := &v.edges[i]; e.level <= c.level && c.atomOf[e.to.id] == 0 && !e.blocked(c.blocks) {
			switch order := c.order[e.to.id]; order {
			case 0:
				low = min(low, c.visit(e.to))
			case finished:
			default:
				low = min(low, order)
			}
			// The other edges can add nothing. The hub of all nodes has thousands, each with a large set of its own.
			if c.reach[e.to.id].atoms() == len(c.space.atoms) {
				break
			}
		}
	}
	reach := c.gather(v)
	c.reach[v.id] = reach
	if low == c.order[v.id] {
		for _, other := range c.all {
			// Of two levels' sets one holds the other, so equal sizes mean equal sets.
			if other.order[v.id] == finished && other.reach[v.id].atoms() == reach.atoms() {
				reach = other.reach[v.id]
			}
		}
		for _, member := range c.stack[depth:] {
			c.reach[member.id] = reach
			c.order[member.id] = finished
		}
		c.stack = c.stack[:depth]
	}
	return low
}

// gather joins what is known so far of the vertices that v leads to.
func (c *closure) gather(v *vertex) *node {
	const roomToMerge = 4
	c.sets = slices.Grow(c.sets[:0], roomToMerge*(len(v.edges)+2))
	c.atoms = c.atoms[:0]
	if c.level > direct {
		// What a stronger level reaches adds nothing, but comes first so that its nodes are shared.
		c.sets = appendSet(c.sets, c.all[c.level-1].reach[v.id])
	}
	if v.secrets != nil {
		c.sets = appendSet(c.sets, c.space.of(c.space.standIn(*v.secrets)))
	}
	for i := range v.edges {
		switch e := &v.edges[i]; {
		case e.level > c.level, e.blocked(c.blocks):
		case c.atomOf[e.to.id] > 0:
			c.atoms = append(c.atoms, int(c.atomOf[e.to.id]))
		default:
			c.sets = appendSet(c.sets, c.reach[e.to.id])
		}
	}
	slices.Sort(c.atoms)
	return c.space.merge(c.sets, c.atoms)
}

// edgeFilter selects among an identity's edges those that a chain may begin with.
type edgeFilter func(*edge) bool

func anyEdge(*edge) bool       { return true }
func ownEdge(e *edge) bool     { return !e.member }
func grantedEdge(e *edge) bool { return !e.member && !e.builtin }
func memberEdge(e *edge) bool  { return e.member && !e.outside }

func (g *Graph) reachBy(s ident.Subject, l level, by edgeFilter) Set {
	who := g.principalOf(s)
	switch {
	case *who.subject == s:
		return g.reachFrom(who, l, by)
	case by(&edge{member: true}): // A stranger has its group's reach, and none of its own.
		return g.reach(who.vertex, l)
	}
	return g.None()
}

func (g *Graph) reachFrom(who *principal, l level, by edgeFilter) Set {
	set := g.None()
	for i := range who.edges {
		if e := &who.edges[i]; e.level <= l && by(e) && !e.blocked(g.blocks) {
			set = set.Union(g.reach(e.to, l))
		}
	}
	return set
}

// ConditionalReach is the part of ReachByOwnBindings that the subject has by conditional routes alone.
func (g *Graph) ConditionalReach(s ident.Subject) Set {
	bound := g.ReachByOwnBindings(s, api.Conditional)
	if bound.Empty() { // This spares working out a node's reach, which is costly.
		return bound
	}
	return bound.Minus(g.Reach(s, api.Indirect))
}

// Reach is all that a subject reaches at a level or a stronger one.
func (g *Graph) Reach(s ident.Subject, l api.Level) Set {
	return g.reach(g.principalOf(s).vertex, levelOf(l))
}

// ReachByOwnBindings is what a subject reaches by rights that users' bindings give to the subject itself.
func (g *Graph) ReachByOwnBindings(s ident.Subject, l api.Level) Set {
	return g.reachBy(s, levelOf(l), grantedEdge)
}

// OwnReach is what a subject reaches by its own rights, those that Kubernetes gives it included.
func (g *Graph) OwnReach(s ident.Subject, l api.Level) Set {
	return g.reachBy(s, levelOf(l), ownEdge)
}

// GroupReach is what a subject reaches as a member of its groups.
func (g *Graph) GroupReach(s ident.Subject, l api.Level) Set {
	return g.reachBy(s, levelOf(l), memberEdge)
}

// Gettable is the Secrets on which a subject has the verb get.
func (g *Graph) Gettable(s ident.Subject) Set {
	set, who := g.None(), g.principalOf(s)
	for _, from := range who.withAncestors() {
		for _, e := range from.edges {
			if e.grant != nil && e.level == direct {
				set = set.Union(g.gettable(e.to))
			}
		}
		set = set.Union(g.gettable(from.vertex))
	}
	return set
}

func (g *Graph) gettable(v *vertex) Set {
	return g.gets.Of(v, func() Set {
		set := g.None()
		for _, e := range v.edges {
			if e.use != nil && e.use.route == read && e.use.taken[0].verb == "get" {
				set = set.Union(g.reach(e.to, direct))
			}
		}
		return set
	})
}
