// Package audit judges one model by the rules. It is a pure function of the model and the settings.
package audit

import (
	"cmp"
	"context"
	"iter"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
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
	// OnlyShown leaves out a finding that a worse one of its subject is sure to hide. A comparison needs those too.
	OnlyShown bool
}

// judgement is the work on one model.
type judgement struct {
	*Auditor
	cluster  facts.Cluster
	findings []*model.Finding
	// partial is set where the model has gaps, so that a subject may reach more than the graph shows.
	partial bool
}

func (a *Auditor) start(m *model.Model) *judgement {
	return &judgement{Auditor: a, cluster: facts.Cluster{Inventory: m.Inventory, Namespace: a.Namespace}, partial: len(m.Gaps) > 0}
}

// Reach is what a model's subjects reach, and are meant to.
type Reach struct {
	Graph     *graph.Graph
	Allowlist *allowlist.Access
	// Gained holds what each subject reaches and did not in a base.
	Gained map[ident.Subject]graph.Set
	// Base is the graph of that base, or nil.
	Base *graph.Graph
	// Record is nil without audit logs. Unexplained holds those of its reads that are to be judged.
	Record      *auditlog.Record
	Unexplained []*auditlog.RequestGroup
}

// Access gives the findings that need the model's graph: those on subjects, bindings and roles, and those on content,
// which say who can read it.
// A subject gets a finding from every rule that fires, of which the caller shows the worst.
func (a *Auditor) Access(ctx context.Context, m *model.Model, reach Reach) ([]*model.Finding, error) {
	j, g := a.start(m), reach.Graph
	if err := judgeObjects(ctx, j, rules.Binding, j.cluster.Bindings(g.Roles())); err != nil {
		return nil, err
	}
	roles := j.cluster.Roles(g, func(f *facts.Role) bool { return j.Engine.MayWant(rules.Role, f, "routes") })
	if err := judgeObjects(ctx, j, rules.Role, roles); err != nil {
		return nil, err
	}
	if reach.Base != nil {
		if err := judgeObjects(ctx, j, rules.WeakenedPolicy, j.cluster.WeakenedPolicies(g, reach.Base, reach.Gained)); err != nil {
			return nil, err
		}
	}
	if err := j.subjects(ctx, reach); err != nil {
		return nil, err
	}
	j.content(m.Findings, g)
	j.addChains(g)
	return model.SortAndFingerprint(j.findings), nil
}

// Use gives the findings on how workloads take Secrets, and on which Secrets are used.
func (a *Auditor) Use(ctx context.Context, m *model.Model) ([]*model.Finding, error) {
	j := a.start(m)
	if err := judgeObjects(ctx, j, rules.Workload, j.cluster.Workloads()); err != nil {
		return nil, err
	}
	if err := judgeObjects(ctx, j, rules.Secret, j.cluster.Secrets()); err != nil {
		return nil, err
	}
	return model.SortAndFingerprint(j.findings), nil
}

// keep gives the finding that it has kept, or nil where its rule is off.
func (j *judgement) keep(f model.Finding) *model.Finding {
	f.Target = j.Target
	f.Owner = j.ownerOf(&f.Finding)
	if !j.Settings.Apply(&f.Finding) {
		return nil
	}
	j.findings = append(j.findings, &f)
	return &f
}

// ownerOf is the owner of the first namespace of a finding that has one: where its object is, its Secrets, or its subject.
func (j *judgement) ownerOf(f *api.Finding) string {
	if j.Settings.Owners == (settings.Owners{}) {
		return ""
	}
	of := func(namespace string) string { return j.Settings.Owners.Of(j.cluster.Inventory, namespace) }
	if f.Object.Kind == kinds.Namespace && f.Object.Group == "" {
		return of(f.Object.Name)
	}
	return cmp.Or(of(f.Object.Namespace), of(f.Secrets.Namespace), of(f.Subject.Namespace))
}

func judgeObjects[T interface{ Described() *facts.About }](ctx context.Context, j *judgement, input rules.Input, all iter.Seq[T]) error {
	return evaluate(ctx, j.Engine, input, all, func(f T, verdicts []rules.Verdict) error {
		for _, v := range verdicts {
			v.Object = f.Described().Object
			v.Location = cmp.Or(v.Location, f.Described().Location)
			j.keep(v.Finding())
		}
		return nil
	})
}
