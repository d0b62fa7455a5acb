package graph

import (
	"cmp"
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// closedStep is where a step would end that a subject's rights allow, and that a policy refuses.
type closedStep struct {
	policy string
	to     *vertex
}

// closedRoute has the closed steps of one right of a subject.
type closedRoute struct {
	route api.Route
	*narrowing
}

type policyAndRoute struct {
	policy string
	route  api.Route
}

// HeldSubjects lists, in order, the subjects of whose own steps admission refuses some.
func (g *Graph) HeldSubjects() []ident.Subject {
	return slices.SortedFunc(maps.Keys(g.closed), ident.Subject.Compare)
}

// ClosedRoutes lists, by policy, a subject's own routes to some Secrets that admission has closed.
func (g *Graph) ClosedRoutes(subject ident.Subject, secrets ident.Scope) []api.ClosedRoute {
	closed := g.closedSets(subject)
	keys := lists.Filter(slices.Collect(maps.Keys(closed)), func(by policyAndRoute) bool { return closed[by].Overlaps(secrets) })
	slices.SortFunc(keys, func(a, b policyAndRoute) int {
		return cmp.Or(cmp.Compare(a.policy, b.policy), cmp.Compare(a.route, b.route))
	})
	return lists.Map(lists.GroupBy[[]policyAndRoute](keys, func(by policyAndRoute) string { return by.policy }), func(ofPolicy []policyAndRoute) api.ClosedRoute {
		routes := lists.Map(ofPolicy, func(by policyAndRoute) api.Route { return by.route })
		return api.ClosedRoute{Subject: subject, Policy: ofPolicy[0].policy, Routes: routes}
	})
}

// Reopened has, for each policy, the Secrets to which it closes a route of a subject's own here, and not in a later graph.
// Compare must have been called.
func (g *Graph) Reopened(later *Graph, subject ident.Subject) map[string]Set {
	reopened, stillClosed := map[string]Set{}, later.closedSets(subject)
	for by, closed := range g.closedSets(subject) {
		if still, holds := stillClosed[by]; holds {
			closed = closed.Minus(still)
		}
		reopened[by.policy] = closed.Union(reopened[by.policy])
	}
	return reopened
}

// closedSets has the Secrets behind a subject's closed steps, by their policy and route.
func (g *Graph) closedSets(subject ident.Subject) map[policyAndRoute]Set {
	sets := map[policyAndRoute]Set{}
	for _, closed := range g.closed[subject] {
		for _, step := range closed.closed {
			by := policyAndRoute{step.policy, closed.route}
			sets[by] = g.reach(step.to, indirect).Union(sets[by])
		}
	}
	return sets
}

// Stopped lists the subjects whose own bindings lead to a Secret here, and that do not reach it at all in a guarded graph.
// The graphs need not share their Sets.
func (g *Graph) Stopped(guarded *Graph, secret ident.Scope) []ident.Subject {
	return lists.Filter(g.subjects, func(s ident.Subject) bool {
		return g.ReachByOwnBindings(s, api.Indirect).Has(secret) && !guarded.Reach(s, api.Indirect).Has(secret)
	})
}

// OutnumberedPolicies lists, in order, the policies that would hold in some namespace if each cluster of the input had them.
func (g *Graph) OutnumberedPolicies() []string { return g.outnumbered }

// Undoers lists, in no order, who can remove or get round a policy that refuses somebody a step. The empty name stands for any policy.
func (g *Graph) Undoers(policy string) []ident.Subject {
	if policy == "" {
		return slices.Concat(slices.Collect(maps.Values(g.undoers))...)
	}
	return g.undoers[policy]
}

// SecretsLeadingTo lists, in order, the Secrets of a namespace whose reader gets to another: tokens, logins and copies.
// The graph tells them all apart only where a policy may refuse one.
func (g *Graph) SecretsLeadingTo(secret ident.Scope, namespace string) []ident.Scope {
	var found []ident.Scope
	for scope, v := range g.scopes {
		if scope.Namespace == namespace && scope.IsOne() && g.reach(v, indirect).Has(secret) {
			found = append(found, scope)
		}
	}
	slices.SortFunc(found, ident.Scope.Compare)
	return found
}

// AdmissionSees reports whether a policy could refuse a step.
func AdmissionSees(step *api.Step) bool {
	return step.Verb != "" && slices.ContainsFunc(routes, func(route *Route) bool { return route.Name == step.Route && route.Request != nil })
}

// TakesAdmittedStep reports whether a subject's own bindings give it a step that admission sees.
func (g *Graph) TakesAdmittedStep(s ident.Subject) bool {
	for e := range g.principals[s].grantedSteps() {
		if e.use.route.Request != nil {
			return true
		}
	}
	return false
}
