package graph

import "secret-audit/internal/util/slab"

// packer moves what is finished out of the builder's garbage. See BenchmarkPack.
type packer struct {
	edges      slab.Slab[edge]
	uses       slab.Slab[use]
	rights     slab.Slab[right]
	details    slab.Slab[detail]
	conditions slab.Slab[condition]
	moved      map[*detail]*detail
	// conditional holds one of all that are equal, since every namespace has the same few.
	conditional map[conditionalDetail]*detail
	// spare is the room in which the edges of earlier vertices grew. See BenchmarkFill.
	spare [][]edge
}

// conditionalDetail is a detail with its condition by value.
type conditionalDetail struct {
	rest      detail
	condition condition
}

func newPacker() *packer {
	return &packer{moved: map[*detail]*detail{nil: nil}, conditional: map[conditionalDetail]*detail{}}
}

// fill has add give a new vertex its edges, and packs it. add may fill other vertices meanwhile.
func (p *packer) fill(v *vertex, add func()) {
	if p == nil {
		add()
		return
	}
	if last := len(p.spare) - 1; last >= 0 {
		v.edges = p.spare[last]
		p.spare = p.spare[:last]
	}
	add()
	p.spare = append(p.spare, v.edges[:0])
	p.vertex(v)
}

// vertex is for one that has all of its edges, or nearly all. A nil packer moves nothing.
func (p *packer) vertex(v *vertex) {
	if p == nil {
		return
	}
	v.edges = p.edges.AddAll(v.edges)
	for i := range v.edges {
		e := &v.edges[i]
		e.detail = p.detail(e.detail)
		if e.use != nil && len(e.use.taken) > 0 && e.grant == nil {
			e.use = p.uses.Add(use{route: e.use.route, taken: p.rights.AddAll(e.use.taken)})
		}
	}
}

func (p *packer) detail(d *detail) *detail {
	if moved, known := p.moved[d]; known {
		return moved
	}
	if d.condition == nil {
		p.moved[d] = p.details.Add(*d)
		return p.moved[d]
	}
	key := conditionalDetail{*d, *d.condition}
	key.rest.condition = nil
	if p.conditional[key] == nil {
		p.conditional[key] = p.details.Add(*d)
		p.conditional[key].condition = p.conditions.Add(*d.condition)
	}
	return p.conditional[key]
}
