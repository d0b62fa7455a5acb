package graph

import (
	"secret-audit/internal/chunks"
	"secret-audit/internal/result"
)

// pack moves the finished edges out of the builder's garbage, and drops what only building needs. See BenchmarkPack.
func (g *Graph) pack() {
	p := packer{moved: map[*detail]*detail{nil: nil}, conditional: map[conditionalDetail]*detail{}}
	for _, v := range g.vertices {
		v.edges = p.edges.AddAll(v.edges)
		for i := range v.edges {
			e := &v.edges[i]
			e.detail = p.detail(e.detail)
			if e.use != nil && len(e.use.taken) > 0 && e.grant == nil {
				e.use = p.uses.Add(use{route: e.use.route, taken: p.rights.AddAll(e.use.taken)})
			}
		}
	}
	for _, h := range g.principals {
		h.grants = p.grants.AddAll(h.grants)
		h.inherited = nil
		h.gained = nil
	}
}

type packer struct {
	edges      chunks.Slab[edge]
	uses       chunks.Slab[use]
	rights     chunks.Slab[right]
	details    chunks.Slab[detail]
	conditions chunks.Slab[result.Condition]
	grants     chunks.Slab[*grant]
	moved      map[*detail]*detail
	// conditional holds one of all that are equal, since every namespace has the same few.
	conditional map[conditionalDetail]*detail
}

// conditionalDetail is a detail with its condition by value.
type conditionalDetail struct {
	rest      detail
	condition result.Condition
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
