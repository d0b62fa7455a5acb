package allowlist

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
)

// Excepted is what exceptions accept of each subject's reach. It holds patterns, and so serves any graph.
type Excepted map[ident.Subject]exceptedReach

type exceptedReach struct {
	// whole is set when the exceptions leave no finding on the subject's access.
	whole   bool
	secrets []string
	// protected are the Secrets for which the subject is excepted from protect itself.
	protected []string
}

// ExceptedIn applies the exceptions to a scan's findings on access, since an exception that matches none accepts nothing.
func (a *Access) ExceptedIn(findings []*model.Finding) Excepted {
	states := NewStates(a.options.Settings, a.options.Today, nil)
	findings = slices.DeleteFunc(findings, func(f *model.Finding) bool { return f.Rank == 0 || f.Level == api.Conditional })
	excepted := Excepted{}
	reported := map[ident.Subject]bool{}
	for _, f := range states.Except(findings, a.options.Today) {
		reach := excepted[f.Subject]
		var secrets []string
		for _, i := range f.NarrowedBy {
			secrets = append(secrets, states.Exceptions[i].Secrets...)
		}
		switch {
		case f.Status != api.Excepted:
			reported[f.Subject] = true
		case len(f.NarrowedBy) == 0:
			reach.whole = true
			secrets = append(secrets, f.Secrets.String())
		}
		reach.whole = reach.whole && !reported[f.Subject]
		reach.secrets = append(reach.secrets, secrets...)
		if f.OfProtected {
			reach.protected = append(reach.protected, secrets...)
		}
		excepted[f.Subject] = reach
	}
	return excepted
}

// Meant gives the Secrets that fix leaves to each subject: those that are expected or else assumed, those that protect
// allows it, and those that exceptions accept. Only an exception from protect itself outweighs what protect forbids.
func (a *Access) Meant(excepted Excepted) func(ident.Subject) graph.Set {
	expected := a.Expected
	if Assumes(a.options.Settings) {
		expected = Assume(a.graph)
	}
	everything := a.graph.Set(ident.Everything)
	return func(s ident.Subject) graph.Set {
		reach := excepted[s]
		if reach.whole {
			return everything
		}
		meant := expected(s).Union(a.Secrets(reach.secrets))
		for i := range a.protections {
			// A wildcard that may hide a protected Secret stands for others too, which allow says nothing about.
			meant = meant.Union(a.allowed(&a.protections[i], s).Intersect(a.Secrets([]string{a.protections[i].Secrets.String()})))
		}
		forbidden, _ := a.Forbidden(s, meant)
		return meant.Minus(forbidden.Minus(a.Secrets(reach.protected)))
	}
}
