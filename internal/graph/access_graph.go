package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// AccessGraph copies the part of the graph that leads to some Secrets. reports/html/modules/search.js searches it as witness.go
// searches the graph, so edges keep their order.
func (g *Graph) AccessGraph(asked ident.Scope) *api.AccessGraph {
	out := &api.AccessGraph{}
	numbers, kept := make([]int32, len(g.vertices)), int32(0)
	for _, v := range g.vertices {
		numbers[v.id] = api.NoVertex
		if g.leadsTo(v, asked) {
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
	return out
}

func (g *Graph) leadsTo(v *vertex, asked ident.Scope) bool {
	if v.secrets != nil && len(v.edges) == 0 {
		return v.secrets.Overlaps(asked)
	}
	reach := g.reach(v, conditional)
	if asked == ident.Everything {
		return !reach.Empty()
	}
	return reach.Overlaps(asked)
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
