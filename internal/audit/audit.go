// Package audit judges one model by the rules. It is a pure function of the model and the settings.
package audit

import (
	"cmp"
	"context"
	"iter"

	"secret-audit/internal/facts"
	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/result"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
)

// Auditor holds what a judgement depends on beside the model.
//
// It judges in two parts, so that a caller can let go of the graph, which is most of the heap, before the second.
type Auditor struct {
	Engine   *rules.Engine
	Settings *settings.Settings
	// Namespace, when set, leaves out what does not bear on its Secrets.
	Namespace string
	// Target names the cluster in the findings.
	Target string
}

// judgement is the work on one model.
type judgement struct {
	*Auditor
	cluster  facts.Cluster
	findings []result.Finding
}

func (a *Auditor) start(m *model.Model) *judgement {
	return &judgement{Auditor: a, cluster: facts.Cluster{Inventory: m.Inventory, Namespace: a.Namespace}}
}

// Access gives the findings that need the model's graph: those on subjects, bindings and roles, and those on content,
// which say who can read it. gained holds what each subject reaches and did not in a base.
// A subject gets a finding from every rule that fires, of which the caller shows the worst.
func (a *Auditor) Access(ctx context.Context, m *model.Model, g *graph.Graph, gained map[ident.Subject]graph.Set) ([]result.Finding, error) {
	j := a.start(m)
	for _, f := range m.Findings {
		if j.cluster.Within(f.Object.Namespace) {
			j.keep(f)
		}
	}
	j.addAudiences(g)
	if err := j.subjects(ctx, g, gained); err != nil {
		return nil, err
	}
	if err := judgeObjects(ctx, j, rules.Binding, j.cluster.Bindings(g.Roles())); err != nil {
		return nil, err
	}
	if err := judgeObjects(ctx, j, rules.Role, j.cluster.Roles(g)); err != nil {
		return nil, err
	}
	return result.SortAndFingerprint(j.findings), nil
}

// Use gives the findings on how workloads take Secrets, and on which Secrets are used.
func (a *Auditor) Use(ctx context.Context, m *model.Model) ([]result.Finding, error) {
	j := a.start(m)
	if err := judgeObjects(ctx, j, rules.Workload, j.cluster.Workloads()); err != nil {
		return nil, err
	}
	if err := judgeObjects(ctx, j, rules.Secret, j.cluster.Secrets()); err != nil {
		return nil, err
	}
	return result.SortAndFingerprint(j.findings), nil
}

func (j *judgement) keep(f result.Finding) {
	f.Target = j.Target
	if j.Settings.Apply(&f) {
		j.findings = append(j.findings, f)
	}
}

func judgeObjects[T interface{ Described() *facts.About }](ctx context.Context, j *judgement, input rules.Input, all iter.Seq[T]) error {
	return evaluate(ctx, j.Engine, input, all, func(f T, verdicts []rules.Verdict) {
		for _, v := range verdicts {
			v.Object = f.Described().Object
			v.Location = cmp.Or(v.Location, f.Described().Location)
			j.keep(v.Finding)
		}
	})
}
