package analysis

import (
	"context"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/audit"
	"secret-audit/internal/analysis/remediation"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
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
	goal := remediation.Goal{
		Secrets:  q.Secrets,
		Subject:  q.Subject,
		Graph:    r.GraphOptions(q.Question),
		Log:      r.Log,
		Accepted: func(g *graph.Graph) remediation.Accepted { return r.Expected(g).Meant(excepted) },
	}
	// To name a Secret and a subject says more than an assumption does, and less than the settings.
	protects := func(p settings.Protection) bool { return ident.Patterns{p.Secrets.String()}.Cover(q.Secrets) }
	isAssumed := allowlist.Assumes(r.Settings) && !slices.ContainsFunc(r.Settings.Protect, protects)
	goal.OverrulesAccepted = q.Subject.Name != "" && q.Secrets.IsOne() && isAssumed
	planner := remediation.New(ctx, m.Inventory, goal)
	h := r.Header("FixPlan", m, planner.Graph(), q.Question, api.TopicAccess|api.TopicActivity)
	guards := r.offerGuards(m.Inventory, planner.Goal(), planner.Graph())
	var outcome *remediation.Outcome
	if q.Cut {
		outcome, err = planner.Cut()
	} else {
		outcome, err = planner.Rank(q.Top)
	}
	if err != nil {
		return nil, err
	}
	if outcome.Exposure > 0 {
		outcome.Guards = guards
	}
	h.Addons = outcome.Addons
	h.Notes = append(h.Notes, outcome.Notes...)
	outcome.Header = h
	outcome.Secrets = q.Secrets
	outcome.Subject = q.Subject
	if allowlist.Assumes(r.Settings) && !goal.OverrulesAccepted {
		outcome.Assumed = allowlist.Assumption
	}
	return outcome, nil
}

// exceptedAccess judges access as scan does, since an exception that matches no finding accepts nothing.
// Whoever asks about one Secret wants all its readers cut, excepted or not.
func (r *Run) exceptedAccess(ctx context.Context, m *model.Model, q FixQuestion) (allowlist.Excepted, error) {
	if q.Secrets.IsOne() || !slices.ContainsFunc(r.Settings.Exceptions, func(e api.Exception) bool { return e.Subject != "" }) {
		return allowlist.Excepted{}, nil
	}
	engine, err := q.Engine()
	if err != nil {
		return nil, err
	}
	g := r.Graph(m, Question{})
	auditor := &audit.Auditor{Engine: engine, Settings: r.Settings, Namespace: r.Namespace}
	access := r.Expected(g)
	findings, err := auditor.Access(ctx, m, audit.Reach{Graph: g, Allowlist: access})
	if err != nil {
		return nil, err
	}
	return access.ExceptedIn(findings), nil
}
