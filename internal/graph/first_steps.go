package graph

import (
	"iter"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// FirstStep is a right that starts a route, wherever that leads.
type FirstStep struct {
	Route api.Route
	Level api.Level
	api.Right
}

func opening(actor ident.Subject, held *grant, e *edge) FirstStep {
	o := FirstStep{Route: e.use.route.name, Level: max(e.level, held.level()).public()}
	if len(e.rights()) > 0 {
		o.Right = e.rights()[0].public(actor, held)
	}
	// How sure a route through an add-on is shows only on the way out of its hub.
	if e.use.route == operatorRoute && !slices.ContainsFunc(e.to.edges, func(next edge) bool { return next.level < conditional }) {
		o.Level = api.Conditional
	}
	return o
}

// Openings lists the routes that users' bindings give to the subject itself.
func (g *Graph) Openings(s ident.Subject) []FirstStep {
	var all []FirstStep
	edges := g.principals[s].edges
	for i := range edges {
		switch e := &edges[i]; {
		case !grantedEdge(e):
		case e.grant == nil:
			all = append(all, opening(s, nil, e))
		default:
			for j := range e.to.edges {
				all = append(all, opening(s, e.grant, &e.to.edges[j]))
			}
		}
	}
	return all
}

// Bindings yields the bindings of users that name the subject itself, each with the entry that does.
func (g *Graph) Bindings(s ident.Subject) iter.Seq2[*inventory.Binding, *inventory.Subject] {
	return func(yield func(*inventory.Binding, *inventory.Subject) bool) {
		for _, held := range g.principals[s].grants {
			if held.binding != nil && !held.builtin && !yield(held.binding, held.subject) {
				return
			}
		}
	}
}

// RoleOpenings returns the function that lists the routes which single rights of a role open, whether or not anyone holds it.
func (g *Graph) RoleOpenings() func(*rbac.Role) []FirstStep {
	// The edges lead into a cluster that is empty, so this graph stays as it is.
	b := newBuilder(&inventory.Inventory{}, Options{})
	b.minor = g.minor
	b.identity(ident.Masters)
	return func(r *rbac.Role) []FirstStep {
		held := &grant{ruleScope: ruleScope{namespace: r.ID.Namespace, cluster: r.ID.Namespace == ""}, role: &role{Role: r}}
		who := &principal{vertex: &vertex{}, grants: []*grant{held}}
		for _, add := range singleRightRoutes() {
			add(b, who)
		}
		all := make([]FirstStep, len(who.edges))
		for i := range who.edges {
			all[i] = opening(ident.Subject{}, nil, &who.edges[i])
		}
		return all
	}
}
