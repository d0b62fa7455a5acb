package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/addons/installed"
)

// Addons is the add-ons that the graph was built with.
func (g *Graph) Addons() *installed.Cluster { return g.addons }

// Stock names the add-on whose own identity a subject is, where it has no more than a stock install gives it.
func (g *Graph) Stock(s ident.Subject) (api.Addon, bool) {
	if g.principals[s] == nil {
		return api.Addon{}, false
	}
	return g.addons.Stock(s, func() []installed.RouteBinding {
		var grants []installed.RouteBinding
		edges := g.principals[s].edges
		for i := range edges {
			if e := &edges[i]; grantedEdge(e) && !e.blocked(g.blocks) {
				grants = append(grants, g.grantsOf(s, e)...)
			}
		}
		return grants
	})
}

// grantsOf lists the subject's own bindings that one of its edges rests on, with the routes that their rules start.
func (g *Graph) grantsOf(s ident.Subject, e *edge) []installed.RouteBinding {
	describe := func(held *grant, namespace string) installed.RouteBinding {
		reaches := e.level <= indirect && !g.reach(e.to, indirect).Empty()
		return installed.RouteBinding{Binding: held.binding.ID.Name, Role: held.binding.Role.Name, Foreign: reaches && namespace != s.Namespace}
	}
	if e.holds() {
		described := describe(e.grant, e.grant.namespace)
		for i := range e.to.edges {
			if next := &e.to.edges[i]; !next.blocked(g.blocks) {
				described.Rights = append(described.Rights, stockRight(s, next))
			}
		}
		return []installed.RouteBinding{described}
	}
	rights := e.rights()
	if len(rights) == 0 {
		return []installed.RouteBinding{{}} // No stock install has a login that needs no binding.
	}
	var grants []installed.RouteBinding
	helpedByGroup := false
	for _, r := range rights {
		switch {
		case r.grant.binding == nil:
		case *r.grant.principal.subject == s:
			grants = append(grants, describe(r.grant, rights[0].namespace))
		case !r.grant.builtin:
			helpedByGroup = true
		}
	}
	// A route that needs a right which someone gave to a group says nothing of the account's own roles.
	if len(grants) > 0 && !helpedByGroup {
		grants[0].Rights = []addons.Right{stockRight(s, e)}
	}
	return grants
}

// stockRight describes the route that an edge starts. A route that needs several rights is local if one of them is.
func stockRight(s ident.Subject, e *edge) addons.Right {
	described := addons.Right{Route: e.use.route.Name}
	for _, r := range e.rights() {
		described.Local = described.Local || r.namespace != "" && r.namespace == s.Namespace
		described.Name = r.name
	}
	return described
}
