package graph

import "secret-audit/internal/util/slab"

// packer lets the edges of a vertex grow in room that is used again, and then moves them and their uses out of the
// builder's garbage. See BenchmarkFill and BenchmarkHeld.
type packer struct {
	edges  slab.Slab[edge]
	uses   slab.Slab[use]
	rights slab.Slab[right]
	spare  [][]edge
}

// fill has add give a vertex further edges. add may fill other vertices meanwhile.
func (p *packer) fill(v *vertex, add func()) {
	var room []edge
	if last := len(p.spare) - 1; last >= 0 {
		room = p.spare[last]
		p.spare = p.spare[:last]
	}
	v.edges = append(room, v.edges...)
	add()
	p.spare = append(p.spare, v.edges[:0])
	v.edges = p.edges.AddAll(v.edges)
	for i := range v.edges {
		if e := &v.edges[i]; e.use != nil && len(e.use.taken) > 0 && e.grant == nil {
			e.use = p.uses.Add(use{route: e.use.route, taken: p.rights.AddAll(e.use.taken)})
		}
	}
}
