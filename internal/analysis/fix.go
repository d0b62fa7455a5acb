package analysis

import (
	"context"
	"slices"

	"secret-audit/internal/analysis/audit"
	"secret-audit/internal/analysis/remediation"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
)

// FixQuestion is what fix is asked.
type FixQuestion struct {
	Question
	// Cut asks for a smallest set that closes every route. Otherwise Top changes are ranked.
	Cut bool
	Top int
	// Engine is called only where the settings have exceptions for subjects: it takes the rules to tell which of those apply.
	Engine func() (*rules.Engine, error)
}

// Fix answers fix.
func (r *Run) Fix(ctx context.Context, m *model.Model, q FixQuestion) (*remediation.Outcome, error) {
	excepted, err := r.exceptedAccess(ctx, m, q)
	if err != nil {
		return nil, err
	}
	planner := remediation.New(ctx, m.Inventory, remediation.Question{
		Secrets: q.Secrets,
		Subject: q.Subject,
		Graph:   r.GraphOptions(q.Question),
		Log:     r.Log,
		Meant:   func(g *graph.Graph) remediation.Meant { return r.meant(g, excepted) },
	})
	h := r.Header("FixPlan", m, planner.Graph(), q.Question, api.TopicAccess|api.TopicActivity)
	var outcome *remediation.Outcome
	if q.Cut {
		outcome, err = planner.Cut()
	} else {
		outcome, err = planner.Rank(q.Top)
	}
	if err != nil {
		return nil, err
	}
	h.Addons = outcome.Addons
	h.Notes = append(h.Notes, outcome.Notes...)
	outcome.Header = h
	outcome.Secrets = q.Secrets
	outcome.Subject = q.Subject
	if len(r.Settings.Expected) == 0 && q.Subject.Name == "" {
		outcome.Assumed = remediation.Assumption
	}
	return outcome, nil
}

// meant joins what the settings expect, or else what is assumed, with what exceptions accept.
// For a protected Secret, only protect's own list counts.
func (r *Run) meant(g *graph.Graph, excepted map[ident.Subject]acceptance) remediation.Meant {
	access := r.Expected(g)
	base := access.Of
	if len(r.Settings.Expected) == 0 {
		base = remediation.Assume(g)
	}
	protected := make([]graph.Set, len(r.Settings.Protect))
	for i, p := range r.Settings.Protect {
		protected[i] = g.Select(func(s ident.Scope) bool {
			return ident.Patterns{p.Secrets.String()}.Cover(s) || s.IsOne() && p.Covers(s)
		})
	}
	return func(s ident.Subject) graph.Set {
		if excepted[s].whole {
			return g.Set(ident.Everything)
		}
		meant, barred := base(s), g.None()
		if secrets := excepted[s].secrets; len(secrets) > 0 {
			meant = meant.Union(g.Select(secrets.Cover))
		}
		for i, p := range r.Settings.Protect {
			allowed := access.Allowed(p, s)
			meant = meant.Union(protected[i].Intersect(allowed))
			barred = barred.Union(protected[i].Minus(allowed))
		}
		return meant.Minus(barred)
	}
}

// acceptance is what exceptions accept of one subject's reach.
type acceptance struct {
	// whole is set when they leave no finding on its access.
	whole   bool
	secrets ident.Patterns
}

// exceptedAccess judges access as scan does, since an exception that matches no finding accepts nothing.
// Whoever asks about one Secret wants all its readers cut, excepted or not.
func (r *Run) exceptedAccess(ctx context.Context, m *model.Model, q FixQuestion) (map[ident.Subject]acceptance, error) {
	report := &api.Report{Exceptions: r.exceptions()}
	accepted := map[ident.Subject]acceptance{}
	if q.Secrets.IsOne() || !slices.ContainsFunc(report.Exceptions, func(e api.Exception) bool { return e.Subject != "" }) {
		return accepted, nil
	}
	engine, err := q.Engine()
	if err != nil {
		return nil, err
	}
	g := r.Graph(m, Question{})
	auditor := &audit.Auditor{Engine: engine, Settings: r.Settings, Namespace: r.Namespace, Today: r.Today}
	findings, err := auditor.Access(ctx, m, audit.Reach{Graph: g, Expected: r.Expected(g)})
	if err != nil {
		return nil, err
	}
	findings = slices.DeleteFunc(findings, func(f api.Finding) bool { return f.Ranking.Place == 0 || f.Level == api.Conditional })
	open := map[ident.Subject]bool{}
	for _, f := range exceptAndRank(findings, report) {
		a := accepted[f.Subject]
		for _, i := range f.Narrowing.By {
			a.secrets = append(a.secrets, r.Settings.Exceptions[i].Secrets...)
		}
		switch {
		case f.Status != api.Excepted:
			open[f.Subject] = true
		case len(f.Narrowing.By) == 0:
			a.whole = true
			a.secrets = append(a.secrets, f.Secrets.String())
		}
		a.whole = a.whole && !open[f.Subject]
		accepted[f.Subject] = a
	}
	return accepted, nil
}
