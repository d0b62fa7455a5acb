package audit

import (
	"context"
	"slices"

	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/rules"
)

// narrowed applies the exceptions that name Secrets. It asks the rule again without those Secrets: if it is then
// quiet, the whole finding is accepted, and if not, what it says of the rest is the finding.
//
// They are taken one at a time, so that one which accepts nothing further stays unused.
func (a *access) narrowed(ctx context.Context, whole verdict) (verdict, error) {
	var by []int
	excepted := a.Graph.None()
	for rest := whole; ; {
		e := a.nextException(rest, by)
		if e == nil {
			rest.Narrowing.By = by
			// The base's finding may have been accepted whole, and this one must not pass for it.
			rest.Widened = rest.Widened || len(by) > 0 && rest.view.Gained
			return rest, nil
		}
		by = append(by, e.Index)
		excepted = excepted.Union(a.secretsOf(e))
		f := a.facts.Without(whole.Subject, excepted)
		said, err := a.Engine.Evaluate(ctx, rules.Subject, f)
		if err != nil {
			return whole, err
		}
		again := a.verdicts(f, said)
		i := slices.IndexFunc(again, func(v verdict) bool { return v.Rule == whole.Rule && v.Key == whole.Key })
		if i < 0 {
			a.explain(&whole)
			whole.Narrowing = api.Narrowing{By: by, Whole: true}
			return whole, nil
		}
		rest = again[i]
	}
}

// nextException is one that accepts some of a finding's Secrets, and is not among those used. It is nil where none is left.
func (a *access) nextException(v verdict, used []int) *api.Exception {
	for i := range a.Settings.Exceptions {
		e := &a.Settings.Exceptions[i]
		if e.Secrets == nil || e.Rule != v.Rule || !v.view.Any || !e.InForce(a.Today) || slices.Contains(used, e.Index) {
			continue
		}
		// The binding that an exception names is the one that leads to its own Secrets.
		part, view := v, *v.view
		view.Set = view.Set.Intersect(a.secretsOf(e))
		view.Any, view.Gained = !view.Set.Empty(), false
		part.view = &view
		if e.Object != "" {
			a.explain(&part)
		}
		if view.Any && e.Names(&part.Finding) {
			return e
		}
	}
	return nil
}

func (a *access) secretsOf(e *api.Exception) graph.Set {
	set, known := a.exceptedSecrets[e.Index]
	if !known {
		set = a.Graph.Select(ident.Patterns(e.Secrets).Cover)
		a.exceptedSecrets[e.Index] = set
	}
	return set
}

// fewScopes are the patterns that would except a view and no more. It is nil where they are too many to read, or are all.
func fewScopes(view *facts.View) []string {
	const most = 3
	if view.Everything || len(view.Scopes) > most {
		return nil
	}
	var patterns []string
	for _, scope := range view.Scopes {
		scope.Name = ident.StableName(scope.Name)
		patterns = append(patterns, scope.String())
	}
	return patterns
}
