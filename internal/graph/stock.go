package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons/installed"
)

// Addons is the add-ons that the graph was built with.
func (g *Graph) Addons() *installed.Cluster { return g.addons }

// Stock names the add-on whose own identity a subject is, where it has no more than a stock install gives it.
func (g *Graph) Stock(s ident.Subject) (api.Addon, bool) {
	if g.principals[s] == nil {
		return api.Addon{}, false
	}
	return g.addons.Stock(s, func() []installed.Grant {
		var grants []installed.Grant
		edges := g.principals[s].edges
		for i := range edges {
			if e := &edges[i]; grantedEdge(e) && !e.blocked(g.blocks) {
				grants = append(grants, g.grantsOf(s, e)...)
			}
		}
		return grants
	})
}

// grantsOf lists the subject's own bindings that one of its edges rests on.
func (g *Graph) grantsOf(s ident.Subject, e *edge) []installed.Grant {
	describe := func(held *grant, namespace string) installed.Grant {
		reaches := e.level <= indirect && !g.reach(e.to, indirect).Empty()
		return installed.Grant{Binding: held.binding.ID.Name, Role: held.binding.Role.Name, Foreign: reaches && namespace != s.Namespace}
	}
	if e.holds() {
		return []installed.Grant{describe(e.grant, e.grant.namespace)}
	}
	if len(e.rights()) == 0 {
		return []installed.Grant{{}} // No stock install has a login that needs no binding.
	}
	var grants []installed.Grant
	for _, r := range e.rights() {
		if r.grant.binding != nil && *r.grant.principal.subject == s {
			grants = append(grants, describe(r.grant, e.rights()[0].namespace))
		}
	}
	return grants
}
