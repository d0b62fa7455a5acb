package audit

import (
	"cmp"
	"context"
	"slices"

	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
)

// access is the judgement of a model's subjects.
type access struct {
	*judgement
	Reach
	facts *facts.Subjects
}

// verdict is what a rule said, with the Secrets that it is about.
type verdict struct {
	model.Finding
	// ruleRank is the Rank of its rules.Verdict.
	ruleRank int
	view     *facts.View
}

func (j *judgement) subjects(ctx context.Context, reach Reach) error {
	options := facts.SubjectOptions{Expected: reach.Allowlist, Gained: reach.Gained, Brief: j.Engine.Brief(rules.Subject)}
	a := &access{judgement: j, Reach: reach, facts: j.cluster.Subjects(reach.Graph, options)}
	if reach.Record != nil {
		if err := a.usage(ctx); err != nil {
			return err
		}
	}
	return evaluate(ctx, j.Engine, rules.Subject, a.facts.All, func(f *facts.Subject, said []rules.Verdict) (err error) {
		verdicts := a.verdicts(f, said)
		for i := range verdicts {
			if verdicts[i], err = a.narrowed(ctx, verdicts[i]); err != nil {
				return err
			}
		}
		a.keepRanked(verdicts)
		return nil
	})
}

// verdicts pairs what the rules said of a subject with the Secrets that each means. It leaves out the rules that are off.
func (a *access) verdicts(f *facts.Subject, said []rules.Verdict) []verdict {
	kept := make([]verdict, 0, len(said))
	for _, v := range said {
		finding := v.Finding()
		finding.Subject = f.Subject
		if a.Settings.Apply(&finding.Finding) {
			view := f.Through(v.Through)
			finding.OfProtected = view == &f.Protected
			kept = append(kept, verdict{finding, v.Rank, view})
		}
	}
	return kept
}

// keepRanked numbers a subject's ranked findings from the worst, and says where the chain of each that may be shown is to end.
func (a *access) keepRanked(verdicts []verdict) {
	slices.SortStableFunc(verdicts, func(v, w verdict) int { return cmp.Or(v.Severity.Rank()-w.Severity.Rank(), v.ruleRank-w.ruleRank) })
	place, outranked, covered := int32(0), false, a.Graph.None()
	for _, v := range verdicts {
		hidden := outranked && v.ruleRank > 0
		if v.ruleRank > 0 {
			place++
			v.Rank = place
			if v.view.Any {
				v.CoveredByWorse = v.view.Set.Minus(covered).Empty()
				covered = covered.Union(v.view.Set)
			}
			// Only an exception for the worst rule lets the others be seen.
			outranked = outranked || place == 1 && !a.Allowlist.MayExcept(v.Rule, v.Subject)
		}
		if hidden && a.OnlyShown {
			continue
		}
		v.FewSecrets = fewScopes(v.view)
		if !hidden && v.needsChain() {
			v.Secrets = a.endOf(&v)
		}
		a.keep(v.Finding)
	}
}

// needsChain is false for a finding that its rule has pointed elsewhere.
func (v *verdict) needsChain() bool { return v.Object.Name == "" && v.view.Any }

// endOf is where a finding's chain leads: to what the subject has gained, if anything.
func (a *access) endOf(v *verdict) ident.Scope {
	set := v.view.Set
	if v.view.Gained {
		set = set.Intersect(a.Gained[v.Subject])
	}
	return a.shown(a.Graph, set)
}

// explain gives a finding its chain at once.
func (a *access) explain(v *verdict) {
	if v.needsChain() {
		addChain(&v.Finding, a.Graph.Witness(v.Subject, a.endOf(v)))
	}
}

// addChains gives the findings the chains that keepRanked has asked for. They are large, so they come once the rules
// have run: with them in memory, the garbage collector would have to run far more often.
func (j *judgement) addChains(g *graph.Graph) {
	for _, f := range j.findings {
		if f.IsAccess() && f.Object.Name == "" && f.Path == nil && f.Secrets != (ident.Scope{}) {
			addChain(f, g.Witness(f.Subject, f.Secrets))
			f.Owner = j.ownerOf(&f.Finding)
		}
	}
}

// addChain also points the finding at the binding that starts the chain.
func addChain(f *model.Finding, access api.Access) {
	f.Secrets = access.Secrets
	f.Level = access.Level
	f.Path = access.Path
	if len(f.Path) == 0 {
		return
	}
	first := f.Path[0].Right
	if i := slices.IndexFunc(f.Path[0].With, func(r api.Right) bool { return r.Binding.Name != "" }); first.Binding.Name == "" && i >= 0 {
		first = f.Path[0].With[i]
	}
	f.Object = cmp.Or(first.Binding, first.Role)
	f.Location = cmp.Or(first.SubjectLocation, first.Location)
	// An add-on's own login needs no binding: its setting is what to change.
	if through := f.Path[0].Through; through != nil && f.Object.Name == "" {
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
