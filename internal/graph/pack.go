package graph

import "slices"

// pack moves the finished edges into slabs, and drops what only building needs. Go's garbage collector
// never moves an object, so left among the builder's garbage they would hold on to more memory. See BenchmarkPack.
func (g *Graph) pack() {
	edges, rights, details, uses := slab[edge]{}, slab[right]{}, slab[detail]{}, slab[use]{}
	moved := map[*detail]*detail{nil: nil}
	for _, v := range g.vertices {
		v.edges = edges.addAll(v.edges)
		for i := range v.edges {
			e := &v.edges[i]
			if _, known := moved[e.detail]; !known {
				moved[e.detail] = details.add(*e.detail)
			}
			e.detail = moved[e.detail]
			if e.use != nil && len(e.use.taken) > 0 && e.grant == nil {
				e.use = uses.add(use{route: e.use.route, taken: rights.addAll(e.use.taken)})
			}
		}
	}
	for _, h := range g.principals {
		h.inherited = nil
		h.gained = nil
	}
}

// slab keeps together the small things that the graph points at, for the same reason. See BenchmarkSlab.
type slab[T any] []T

func (s *slab[T]) add(item T) *T { return &s.addAll([]T{item})[0] }

func (s *slab[T]) addAll(items []T) []T {
	const most = 4096
	if len(items) > most/16 {
		return slices.Clone(items) // It would waste the rest of a slab.
	}
	if len(*s)+len(items) > cap(*s) {
		*s = make([]T, 0, max(len(items), min(most, 2*cap(*s)+16)))
	}
	from := len(*s)
	*s = append(*s, items...)
	return slices.Clip((*s)[from:])
}
