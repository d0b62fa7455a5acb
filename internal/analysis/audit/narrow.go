package audit

import (
	"context"
	"slices"

	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/rules"
	"secret-audit/internal/util/lists"
)

// narrowed applies the exceptions that name Secrets. It asks the rule again without those Secrets: if it is then
// quiet, the whole finding is accepted, and if not, what it says of the rest is the finding.
//
// They are taken one at a time, so that one which accepts nothing further stays unused.
func (a *access) narrowed(ctx context.Context, whole verdict) (verdict, error) {
	var by []int
	excepted := a.Graph.None()
	for rest := whole; ; {
		next := a.nextException(rest, by)
		if next < 0 {
			rest.NarrowedBy = by
			// The base's finding may have been accepted whole, and this one must not pass for it.
			rest.Widened = rest.Widened || len(by) > 0 && rest.view.Gained
			return rest, nil
		}
		by = append(by, next)
		excepted = excepted.Union(a.Allowlist.Secrets(a.Settings.Exceptions[next].Secrets))
		f := a.facts.Without(whole.Subject, excepted)
		said, err := a.Engine.Evaluate(ctx, rules.Subject, f)
		if err != nil {
			return whole, err
		}
		again := a.verdicts(f, said)
		i := slices.IndexFunc(again, func(v verdict) bool { return v.Rule == whole.Rule && v.Key == whole.Key })
		if i < 0 {
			a.explain(&whole)
			whole.NarrowedBy = by
			whole.NarrowedAway = true
			return whole, nil
		}
		rest = again[i]
	}
}

// nextException asks the allowlist for an exception that accepts some of a verdict's Secrets, and is not among those used.
func (a *access) nextException(v verdict, used []int) int {
	if !v.view.Any {
		return -1
	}
	findingOn := func(secrets graph.Set) *api.Finding {
		part := v
		part.view = &facts.View{Set: secrets, Any: true}
		a.explain(&part)
		return &part.Finding.Finding
	}
	return a.Allowlist.NextNarrowing(&v.Finding.Finding, v.view.Set, used, findingOn)
}

// fewScopes are the patterns that would except a view and no more. It is nil where they are too many to read, or are all.
func fewScopes(view *facts.View) []string {
	const most = 3
	if view.Everything || len(view.Scopes) == 0 || len(view.Scopes) > most {
		return nil
	}
	return lists.Map(view.Scopes, ident.Scope.Pattern)
}
