package graph

import (
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// AccessGraph copies the part of the graph that leads to some Secrets. reports/html/modules/search.js searches it as witness.go
// searches the graph, so edges keep their order.
func (g *Graph) AccessGraph(asked ident.Scope) *api.AccessGraph {
	atlas := &api.AccessGraph{}
	numbers, kept := make([]int32, len(g.vertices)), int32(0)
	for _, v := range g.vertices {
		numbers[v.id] = api.NoVertex
		if g.leadsTo(v, asked) {
			numbers[v.id] = kept
			kept++
		}
	}
	labels := newLabeller(atlas)
	for _, v := range g.vertices {
		if numbers[v.id] == api.NoVertex {
			continue
		}
		before := len(atlas.Edges)
		for _, e := range unrepeated(v.edges) {
			if to := numbers[e.to.id]; to != api.NoVertex {
				atlas.Edges = append(atlas.Edges, api.GraphEdge{To: to, Label: labels.of(e)})
			}
		}
		atlas.Degrees = append(atlas.Degrees, int32(len(atlas.Edges)-before)) //nolint:gosec // Memory ends long before 2³¹ edges.
		if v.subject != nil && g.principals[*v.subject].vertex != v {
			atlas.Aliases = append(atlas.Aliases, api.Identity{Subject: *v.subject, Vertex: numbers[v.id]})
		}
		if v.secrets != nil {
			atlas.Scopes = append(atlas.Scopes, api.GraphScope{Scope: *v.secrets, Vertex: numbers[v.id]})
		}
	}
	slices.SortFunc(atlas.Scopes, func(a, b api.GraphScope) int { return a.Compare(b.Scope) })
	atlas.Identities = make([]api.Identity, 0, len(g.principals))
	for _, s := range slices.SortedFunc(maps.Keys(g.principals), ident.Subject.Compare) {
		identity := api.Identity{Subject: s, Vertex: numbers[g.principals[s].id], Missing: g.inv.AccountMissing(s), Members: g.members[s]}
		atlas.Identities = append(atlas.Identities, identity)
	}
	return atlas
}

// OwnReach is what a subject reaches by its own rights, those that Kubernetes gives it included.
func (g *Graph) OwnReach(s ident.Subject, l api.Level) Set {
	return g.reachBy(s, levelOf(l), ownEdge)
}

func (g *Graph) leadsTo(v *vertex, asked ident.Scope) bool {
	if v.secrets != nil && len(v.edges) == 0 {
		return v.secrets.Within(asked) == asked.Within(*v.secrets)
	}
	reach := g.reach(v, conditional)
	if asked == ident.Everything {
		return !reach.Empty()
	}
	return reach.Overlaps(asked)
}

// Overlaps reports whether the set has any Secret of a scope.
func (s Set) Overlaps(scope ident.Scope) bool {
	for range s.Scopes(scope) {
		return true
	}
	return false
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
