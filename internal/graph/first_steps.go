package graph

import (
	"iter"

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

// firstStep describes an edge that starts a step. held is the grant that led to its role, if one did.
func firstStep(actor ident.Subject, held *grant, e *edge) FirstStep {
	first := FirstStep{Route: e.use.route.Name, Level: max(e.level, held.level()).public()}
	if rights := e.rights(); len(rights) > 0 {
		first.Right = rights[0].public(actor, held)
	}
	// How sure a route through an add-on is shows only on the way out of its hub.
	if e.use.route == operator && !e.to.hasSureEdge() {
		first.Level = api.Conditional
	}
	return first
}

// FirstSteps lists the routes that users' bindings give to the subject itself.
func (g *Graph) FirstSteps(s ident.Subject) []FirstStep {
	var all []FirstStep
	for e, held := range g.principals[s].grantedSteps() {
		all = append(all, firstStep(s, held, e))
	}
	return all
}

// grantedSteps yields the edges that start a step by the bindings which users have given to the principal itself.
// An edge of a role comes with the grant that leads to that role, and any other with nil.
func (who *principal) grantedSteps() iter.Seq2[*edge, *grant] {
	return func(yield func(*edge, *grant) bool) {
		for i := range who.edges {
			e := &who.edges[i]
			if !grantedEdge(e) {
				continue
			}
			steps := who.edges[i : i+1]
			if e.grant != nil {
				steps = e.to.edges
			}
			for j := range steps {
				if !yield(&steps[j], e.grant) {
					return
				}
			}
		}
	}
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

// RoleFirstSteps returns the function that lists the routes which single rights of a role open, whether or not anyone holds it.
func (g *Graph) RoleFirstSteps() func(*rbac.Role) []FirstStep {
	// The edges lead into a cluster that is empty, so this graph stays as it is.
	b := newBuilder(&inventory.Inventory{}, Options{})
	b.minor = g.minor
	b.identity(ident.Masters)
	return func(r *rbac.Role) []FirstStep {
		who := &principal{vertex: &vertex{}}
		who.hold(&grant{ruleScope: ruleScopeOf(r.ID), role: newRole(r)})
		b.addRoleEdges(who)
		all := make([]FirstStep, len(who.edges))
		for i := range who.edges {
			all[i] = firstStep(ident.Subject{}, nil, &who.edges[i])
		}
		return all
	}
}
