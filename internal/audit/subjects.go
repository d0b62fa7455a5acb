package audit

import (
	"cmp"
	"context"
	"slices"

	"secret-audit/internal/facts"
	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/result"
	"secret-audit/internal/rules"
)

func (j *judgement) subjects(ctx context.Context, g *graph.Graph, gained map[ident.Subject]graph.Set) error {
	all := j.cluster.Subjects(g, facts.SubjectOptions{Protect: j.Settings.Protect, Gained: gained, Brief: j.Engine.Brief(rules.Subject)})
	return evaluate(ctx, j.Engine, rules.Subject, all, func(f *facts.Subject, verdicts []rules.Verdict) {
		j.keepAccess(g, f, gained[f.Subject], verdicts)
	})
}

// keepAccess numbers a subject's ranked findings from the worst, and gives a chain to each finding that may be shown.
func (j *judgement) keepAccess(g *graph.Graph, f *facts.Subject, gained graph.Set, verdicts []rules.Verdict) {
	var kept []rules.Verdict
	for _, v := range verdicts {
		v.Subject = f.Subject
		if j.Settings.Apply(&v.Finding) {
			kept = append(kept, v)
		}
	}
	slices.SortStableFunc(kept, func(a, b rules.Verdict) int { return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), a.Rank-b.Rank) })
	place, outranked, covered := 0, false, g.None()
	for _, v := range kept {
		view := f.Through(v.Through)
		hidden := outranked && v.Rank > 0
		if v.Rank > 0 {
			place++
			v.Ranking = result.Ranking{Place: place, Covered: view.Any && view.Set.Minus(covered).Empty()}
			covered = covered.Union(view.Set)
			// Only an exception for the worst rule lets the others be seen.
			outranked = outranked || place == 1 && !j.Settings.MayExcept(v.Rule, f.Subject)
		}
		if !hidden && v.Object.Name == "" && view.Any {
			set := view.Set
			if view.Gained {
				set = set.Intersect(gained)
			}
			addChain(&v.Finding, g.Witness(f.Subject, j.shown(g, set)))
		}
		j.keep(v.Finding)
	}
}

// addChain also points the finding at the binding that starts the chain.
func addChain(f *result.Finding, access result.Access) {
	f.Secrets = access.Secrets
	f.Level = access.Level
	f.Path = access.Path
	if len(f.Path) == 0 {
		return
	}
	first := f.Path[0].Right
	if i := slices.IndexFunc(f.Path[0].With, func(r result.Right) bool { return r.Binding.Name != "" }); first.Binding.Name == "" && i >= 0 {
		first = f.Path[0].With[i]
	}
	f.Object = cmp.Or(first.Binding, first.Role)
	f.Location = cmp.Or(first.SubjectLocation, first.Location)
	// An add-on's own login needs no binding: its setting is what to change.
	if through := f.Path[0].Parts.Through; through != nil && f.Object.Name == "" {
		f.Object = through.Object
		f.Location = through.Location
	}
}

// shown picks the scope whose chain a finding shows: one with many Secrets, in the namespace asked about.
func (j *judgement) shown(g *graph.Graph, set graph.Set) ident.Scope {
	// Any scope would be true, so the search for a good one can be short.
	const mostTried = 20
	var best ident.Scope
	for _, within := range []ident.Scope{j.cluster.Asked(), ident.Everything} {
		tried, heaviest := 0, -1
		for scope := range set.Scopes(within) {
			if weight := g.Set(scope).Weight(); weight > heaviest {
				best = scope
				heaviest = weight
			}
			tried++
			if tried == mostTried {
				break
			}
		}
		if tried > 0 {
			break
		}
	}
	return best
}
