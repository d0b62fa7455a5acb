package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// The bounds of an explanation, which keep it quick on a dense graph.
const (
	mostRoutes    = 50
	mostAttempts  = 5000
	longestDetail = 100
)

// Routes is the independent routes between a subject and a Secret.
type Routes struct {
	// Access has an entry for each route, strongest and shortest first.
	Access []api.Access
	// Cut is set when there are more.
	Cut bool
}

// Explain lists chains until every edge that lies on one is shown: each has a right or a target that none before it has.
// That takes one search from each end, where listing every path would take exponential time.
//
// A chain that gets to an identity which reads every Secret directly ends with that read. All else that the identity
// can do would make hundreds of routes, none of them independent of that one.
func (g *Graph) Explain(s ident.Subject, scope ident.Scope, weakest api.Level) Routes {
	var found Routes
	from := g.principalOf(s).vertex
	shown := map[*edge]bool{}
	readsAll := func(v *vertex) bool {
		return v != from && v.subject != nil && g.reach(v, direct).Has(ident.Everything)
	}
	reads := g.treeTo(scope, direct)
	for l := direct; l <= levelOf(weakest); l++ {
		backward := g.treeTo(scope, l)
		forward, candidates := g.crossings(from, backward, l, readsAll)
		for attempt, c := range candidates {
			if shown[c.edge] {
				continue
			}
			path := backward.extend(forward.pathTo(c.from), c.edge)
			if i := slices.IndexFunc(path, func(e *edge) bool { return !e.member && readsAll(e.to) }); i >= 0 {
				path = reads.extend(path[:i], path[i])
			}
			if loops(from, path) && attempt < mostAttempts {
				continue
			}
			found.Cut = len(found.Access) == mostRoutes || attempt >= mostAttempts
			if found.Cut {
				return found
			}
			for _, e := range path {
				shown[e] = true
			}
			entry := g.entry(s, *path[len(path)-1].to.secrets, path, longestDetail)
			if !slices.ContainsFunc(found.Access, func(listed api.Access) bool { return surerForm(&listed, &entry) }) {
				for i := range entry.Path {
					addChecks(&entry.Path[i])
				}
				found.Access = append(found.Access, entry)
			}
		}
	}
	return found
}

// surerForm reports whether one chain takes the same steps as another, with a right more that settles the other's condition.
func surerForm(sure, unsure *api.Access) bool {
	return sure.Level.Rank() < unsure.Level.Rank() && slices.EqualFunc(sure.Path, unsure.Path, func(a, b api.Step) bool {
		sameStart := a.Route == b.Route && RequestOf(&a.Right) == RequestOf(&b.Right) && a.Binding == b.Binding
		sameEnd := a.Workload == b.Workload && a.Becomes == b.Becomes && a.Secrets == b.Secrets
		return sameStart && sameEnd
	})
}

type crossing struct {
	from  *vertex
	edge  *edge
	steps int32
}

// crossings lists the edges that lie between a vertex and a tree's Secrets, those of the shortest chains first.
// It does not go on from an identity that a step has led to, and at which the search is to stop.
func (g *Graph) crossings(from *vertex, backward tree, l level, stopAt func(*vertex) bool) (*search, []crossing) {
	var found []crossing
	forward := g.newSearch()
	depth := map[*vertex]int32{}
	forward.push(from, trail{})
	for v := forward.pop(); v != nil; v = forward.pop() {
		via := forward.trailTo(v)
		depth[v] = depth[via.other] + length(via.edge)
		if !backward[v.id].leads || backward[v.id].index < 0 {
			continue // It is the Secret, or does not lead there.
		}
		if depth[v] > 0 && stopAt(v) {
			continue
		}
		for i := range v.edges {
			e := &v.edges[i]
			if rest := backward[e.to.id]; rest.leads && e.level <= l {
				forward.push(e.to, trail{edge: e, other: v})
				found = append(found, crossing{v, e, depth[v] + length(e) + rest.steps})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b crossing) int { return int(a.steps - b.steps) })
	return forward, found
}

func loops(from *vertex, path []*edge) bool {
	seen := map[*vertex]bool{from: true}
	for _, e := range path {
		if seen[e.to] {
			return true
		}
		seen[e.to] = true
	}
	return false
}
