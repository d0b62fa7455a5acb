package graph

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// AccessGraph copies the part of the graph that leads to some Secrets. reports/html/modules/search.js searches it as witness.go
// searches the graph, so edges keep their order.
func (g *Graph) AccessGraph(asked ident.Scope, seen Seen) *api.AccessGraph {
	out := &api.AccessGraph{SignIns: g.signIns(seen)}
	leads := g.leadingTo(asked)
	numbers, kept := make([]int32, len(g.vertices)), int32(0)
	for _, v := range g.vertices {
		numbers[v.id] = api.NoVertex
		if leads[v.id] {
			numbers[v.id] = kept
			kept++
		}
	}
	labels := newLabeller(out)
	for _, v := range g.vertices {
		if numbers[v.id] == api.NoVertex {
			continue
		}
		before := len(out.Edges)
		for _, e := range unrepeated(v.edges) {
			if to := numbers[e.to.id]; to != api.NoVertex {
				out.Edges = append(out.Edges, api.GraphEdge{To: to, Label: labels.of(e)})
			}
		}
		out.Degrees = append(out.Degrees, int32(len(out.Edges)-before)) //nolint:gosec // Memory ends long before 2³¹ edges.
		if v.subject != nil && g.principals[*v.subject].vertex != v {
			out.Aliases = append(out.Aliases, api.Identity{Subject: *v.subject, Vertex: numbers[v.id]})
		}
		if v.secrets != nil {
			out.Scopes = append(out.Scopes, api.GraphScope{Scope: *v.secrets, Vertex: numbers[v.id]})
		}
	}
	slices.SortFunc(out.Scopes, func(a, b api.GraphScope) int { return a.Compare(b.Scope) })
	out.Identities = make([]api.Identity, 0, len(g.principals))
	for _, s := range g.sortedSubjects() {
		identity := api.Identity{Subject: s, Vertex: numbers[g.principals[s].id], Missing: g.inv.AccountMissing(s), Members: g.members[s]}
		out.Identities = append(out.Identities, identity)
	}
	out.Closed = g.closedSteps(numbers)
	return out
}

// closedSteps lists the refused steps whose vertices have numbers.
func (g *Graph) closedSteps(numbers []int32) []api.ClosedStep {
	var steps []api.ClosedStep
	for subject, routes := range g.closed {
		for _, route := range routes {
			for _, step := range route.closed {
				if to := numbers[step.to.id]; to != api.NoVertex {
					steps = append(steps, api.ClosedStep{Subject: subject, Policy: step.policy, Route: route.route, To: to})
				}
			}
		}
	}
	slices.SortFunc(steps, func(a, b api.ClosedStep) int {
		return cmp.Or(a.Subject.Compare(b.Subject), cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Route, b.Route), cmp.Compare(a.To, b.To))
	})
	return slices.Compact(steps)
}

// signIns says for any username what addAsked and addDomains do for the one of a question.
func (g *Graph) signIns(seen Seen) []api.SignIn {
	var all []api.SignIn
	for _, id := range slices.Sorted(maps.Keys(g.byCloudID)) {
		all = append(all, api.SignIn{Identity: g.byCloudID[id], Canonical: id})
	}
	for _, user := range slices.SortedFunc(maps.Keys(seen.Principals), ident.Subject.Compare) {
		for _, principal := range g.PrincipalsOf(user, seen.Principals[user]) {
			all = append(all, api.SignIn{Identity: principal, Canonical: inventory.CanonicalARN(user.Name)})
		}
	}
	for _, login := range g.inv.LoginsInForce() {
		if login.Username.Fixed() != "" {
			all = append(all, api.SignIn{Identity: login.Principal, Pattern: login.Username.Expression()})
		}
	}
	if g.inv.Cloud == nil {
		return all
	}
	for _, s := range g.sortedSubjects() {
		if domain, isDomain := strings.CutPrefix(s.Name, domainPrefix); isDomain && s.Kind == ident.KindGroup {
			all = append(all, api.SignIn{Identity: s, Pattern: "^[^@]*@" + regexp.QuoteMeta(domain) + "$"})
		}
	}
	return all
}

// unrepeated leaves out the edges that no search would take, since an earlier one does as much.
// The role edit has ten ways to start a pod, and all end at one hub.
func unrepeated(edges []edge) []*edge {
	type way struct {
		to                    *vertex
		step, member, builtin bool
	}
	strongest := map[way]level{}
	var kept []*edge
	for i := range edges {
		e := &edges[i]
		w := way{e.to, e.use != nil, e.member, e.builtin}
		if l, seen := strongest[w]; !seen || e.level < l {
			strongest[w] = e.level
			kept = append(kept, e)
		}
	}
	return kept
}
