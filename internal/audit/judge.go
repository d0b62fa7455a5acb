package audit

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/model"
	"secret-audit/internal/rbac"
	"secret-audit/internal/result"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
)

// Auditor holds what a run's answers depend on beside its input.
type Auditor struct {
	// Engine is needed for a report, and for nothing else.
	Engine      *rules.Engine
	Settings    *settings.Settings
	KubeVersion string
	// Namespace, when set, narrows a report to what bears on its Secrets.
	Namespace string
	// Conditional lists conditional access too.
	Conditional bool
}

// GraphOptions are those of every graph of the run.
func (a *Auditor) GraphOptions() graph.Options {
	options := graph.Options{Version: a.KubeVersion, Operators: a.Settings.Operators}
	for _, p := range a.Settings.Protect {
		if !strings.Contains(p.Secrets.Namespace, ident.Any) {
			options.Namespaces = append(options.Namespaces, p.Secrets.Namespace)
		}
	}
	if a.Namespace != "" {
		options.Namespaces = append(options.Namespaces, a.Namespace)
	}
	return options
}

func (a *Auditor) scope() ident.Scope {
	return ident.Scope{Namespace: cmp.Or(a.Namespace, ident.Any), Name: ident.Any}
}

func (a *Auditor) within(namespace string) bool { return a.Namespace == "" || a.Namespace == namespace }

// side is one input with its graph.
type side struct {
	*Auditor
	in    *model.Model
	inv   *inventory.Inventory
	graph *graph.Graph
	// gained holds what each subject reaches here and not in the base.
	gained   map[ident.Subject]graph.Set
	findings []result.Finding
}

func (a *Auditor) side(in *model.Model) *side {
	return &side{Auditor: a, in: in, inv: in.Inventory, graph: graph.Build(in.Inventory, a.GraphOptions())}
}

// judge runs every rule that needs the whole input. It lets go of the graph, which is most of the heap, as soon as it can.
func (s *side) judge(ctx context.Context, target string) error {
	for _, f := range s.in.Findings {
		if s.within(f.Object.Namespace) {
			s.keep(f)
		}
	}
	s.addAudiences()
	if err := cmp.Or(s.judgeSubjects(ctx), s.judgeBindings(ctx)); err != nil {
		return err
	}
	s.graph = nil
	if err := cmp.Or(s.judgeWorkloads(ctx), s.judgeSecrets(ctx)); err != nil {
		return err
	}
	for i := range s.findings {
		s.findings[i].Target = target
	}
	s.findings = result.SortAndFingerprint(s.findings)
	return nil
}

func (s *side) keep(f result.Finding) {
	if s.Settings.Apply(&f) {
		s.findings = append(s.findings, f)
	}
}

// About is the object that some facts describe.
type About struct {
	Object   ident.Object   `json:"object"`
	Location ident.Location `json:"location"`
}

func (a *About) about() *About { return a }

func judgeObjects[T interface{ about() *About }](ctx context.Context, s *side, input rules.Input, all iter.Seq[T]) error {
	return evaluate(ctx, s.Engine, input, all, func(facts T, verdicts []rules.Verdict) {
		for _, v := range verdicts {
			v.Object, v.Location = facts.about().Object, cmp.Or(v.Location, facts.about().Location)
			s.keep(v.Finding)
		}
	})
}

// addAudiences tells, for each finding in a ConfigMap, who can read that and none of its namespace's Secrets.
func (s *side) addAudiences() {
	const named, listed = 3, 50
	known := map[ident.Object]*result.Audience{}
	for i := range s.findings {
		f := &s.findings[i]
		if f.Object.Kind != kinds.ConfigMap || strings.HasPrefix(f.Rule, "etcd-") {
			continue
		}
		f.ExposedTo = known[f.Object]
		if f.ExposedTo == nil {
			subjects := s.audience(f.Object)
			f.ExposedTo = &result.Audience{Count: len(subjects), Subjects: slices.Clone(subjects[:min(listed, len(subjects))])}
			known[f.Object] = f.ExposedTo
		}
		if count := f.ExposedTo.Count; count > 0 {
			var names []string
			for _, subject := range f.ExposedTo.Subjects[:min(named, count)] {
				names = append(names, subject.String())
			}
			list := strings.Join(names, ", ")
			if count > named {
				list += fmt.Sprintf(" and %d more", count-named)
			}
			f.Message += " It leaks to " + list + ", who can read this ConfigMap but no Secret of its namespace."
		}
	}
}

func (s *side) audience(configMap ident.Object) []ident.Subject {
	var requests []rbac.Request
	for _, verb := range []string{"get", "list", "watch"} {
		requests = append(requests, rbac.Request{Verb: verb, Resource: "configmaps", Namespace: configMap.Namespace, Name: configMap.Name})
	}
	secrets := s.graph.Set(ident.Scope{Namespace: configMap.Namespace, Name: ident.Any})
	return slices.DeleteFunc(s.graph.SubjectsAllowed(configMap.Namespace, requests...), func(subject ident.Subject) bool {
		return !s.graph.Reach(subject, result.Indirect).Intersect(secrets).Empty()
	})
}
