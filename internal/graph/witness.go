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
	trails      map[*vertex]trail
	near, later []visit
}

type visit struct {
	at *vertex
	trail
}

func (s *search) push(at *vertex, t trail) {
	if _, seen := s.trails[at]; seen {
		return
	}
	if length(t.edge) > 0 {
		s.later = append(s.later, visit{at, t})
	} else {
		s.near = append(s.near, visit{at, t})
	}
}

func (s *search) pop() *vertex {
	for len(s.near)+len(s.later) > 0 {
		if len(s.near) == 0 {
			// Of two chains that are equally long, the one whose last step is stronger is plainer.
			slices.SortStableFunc(s.later, func(a, b visit) int { return cmp.Compare(a.edge.level, b.edge.level) })
			s.near = s.later
			s.later = nil
		}
		v := s.near[0]
		s.near = s.near[1:]
		if _, seen := s.trails[v.at]; !seen {
			s.trails[v.at] = v.trail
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
	for ; v != nil && s.trails[v].edge != nil; v = s.trails[v].other {
		path = append(path, s.trails[v].edge)
	}
	slices.Reverse(path)
	return path
}

// witnesses finds a chain to each scope, or nil where there is none.
func (g *Graph) witnesses(from *vertex, l level, by edgeFilter, scopes []ident.Scope) [][]*edge {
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
	s := search{trails: map[*vertex]trail{}}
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
