package rules

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"secret-audit/internal/analysis"
	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
)

// inputSample gathers what rules would be given.
type inputSample struct {
	*analysis.Run
	kinds []rules.Input
	// name, when set, is a pattern for subjects or objects, as an exception has them.
	name string

	mu     sync.Mutex
	inputs []api.RuleInput
}

func (s *inputSample) add(kind rules.Input, name string, fits bool, input any) {
	if !slices.Contains(s.kinds, kind) || s.name != "" && !fits {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inputs = append(s.inputs, api.RuleInput{Schema: string(kind), Name: name, Input: rules.JSON(input)})
}

// addObject takes the input of the rules on content. It is safe for concurrent use.
func (s *inputSample) addObject(f *credentials.Facts) {
	if s.Within(f.Object.Namespace) {
		s.add(rules.Object, f.Object.String(), api.Names(s.name, f.Object), f)
	}
}

func addAll[T interface{ Described() *facts.About }](s *inputSample, kind rules.Input, all iter.Seq[T]) {
	for f := range all {
		id := f.Described().Object
		s.add(kind, id.String(), api.Names(s.name, id), f)
	}
}

// finish adds the inputs that need the whole model.
func (s *inputSample) finish(m *model.Model) *api.RuleInputs {
	g, cluster := s.Graph(m, analysis.Question{}), facts.Cluster{Inventory: m.Inventory, Namespace: s.Namespace}
	subjects := cluster.Subjects(g, facts.SubjectOptions{Expected: s.Expected(g)})
	for f := range subjects.All {
		s.add(rules.Subject, f.Name, ident.Glob(s.name, f.Name), f)
	}
	if s.Log != nil {
		record := auditlog.Match(g, s.Log)
		for f := range subjects.Usage(record, record.Unexplained) {
			s.add(rules.Usage, f.Name, ident.Glob(s.name, f.Name), f)
		}
	}
	addAll(s, rules.Binding, cluster.Bindings(g.Roles()))
	addAll(s, rules.Role, cluster.Roles(g, func(*facts.Role) bool { return true }))
	addAll(s, rules.Workload, cluster.Workloads())
	addAll(s, rules.Secret, cluster.Secrets())
	slices.SortFunc(s.inputs, func(a, b api.RuleInput) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name), slices.Compare(a.Input, b.Input))
	})
	doc := &api.RuleInputs{Header: s.InputHeader("RuleInputList", m), Inputs: s.inputs}
	if len(s.inputs) == 0 && s.name != "" {
		doc.AddNote("No input is named %s. A subject is given to rules only if its own bindings open a route.", s.name)
	}
	return doc
}
