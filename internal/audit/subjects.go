package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/result"
	"secret-audit/internal/rules"
)

// SubjectFacts is the input of a rule on subjects. Each View holds only what users' bindings
// give the subject itself: what it has through a group is the group's, and is judged there.
type SubjectFacts struct {
	Subject ident.Subject `json:"subject"`
	// Name is the subject as the command line writes it.
	Name string `json:"name"`
	// Home is the namespace of an account, or of a namespace's group of accounts.
	Home string `json:"home"`
	// All is what it reaches directly or indirectly.
	All View `json:"all"`
	// Direct is what it reaches directly.
	Direct View `json:"direct"`
	// Indirect is what it reaches and has no direct right to.
	Indirect View `json:"indirect"`
	// Foreign is what it reaches outside its home.
	Foreign View `json:"foreign"`
	// System is kube-system, if it reaches all of that.
	System View `json:"system"`
	// Protected is what it reaches against the settings' protect.
	Protected View `json:"protected"`
	// Protections lists the patterns of protect that it breaks.
	Protections []string `json:"protections"`
	// Unintended is what it reaches directly without the verb get.
	Unintended View `json:"unintended"`
	// Conditional is what it reaches by conditional routes alone.
	Conditional View `json:"conditional"`
	// Gained is what it reaches and did not in the base or baseline.
	Gained View `json:"gained"`
}

// View is a set of Secrets.
type View struct {
	// Any is false for the empty set.
	Any bool `json:"any"`
	// Everything is set when it has every namespace, those to come included.
	Everything bool `json:"everything"`
	// Gained is set when some of it is not reached in the base or baseline.
	Gained bool `json:"gained"`
	// Secrets counts its members that the input holds.
	Secrets int `json:"secrets"`
	// Namespaces counts the namespaces that it has as a whole.
	Namespaces int `json:"namespaces"`
	// Scopes lists its widest parts. "*" stands for every namespace or name.
	Scopes []ident.Scope `json:"scopes"`

	set graph.Set
}

func (f *SubjectFacts) view(name string) *View {
	views := map[string]*View{
		"direct": &f.Direct, "indirect": &f.Indirect, "foreign": &f.Foreign, "system": &f.System, "protected": &f.Protected,
		"unintended": &f.Unintended, "conditional": &f.Conditional, "gained": &f.Gained,
	}
	for _, v := range []*View{views[name], &f.All} {
		if v != nil && v.Any {
			return v
		}
	}
	return &f.Conditional
}

func (s *side) judgeSubjects(ctx context.Context) error {
	protected := make([]graph.Set, len(s.Settings.Protect))
	for i, p := range s.Settings.Protect {
		protected[i] = s.graph.Select(p.Covers)
	}
	return evaluate(ctx, s.Engine, rules.Subject, func(yield func(*SubjectFacts) bool) {
		for _, subject := range s.graph.Subjects() {
			if facts := s.subjectFacts(subject, protected); facts != nil && !yield(facts) {
				return
			}
		}
	}, s.takeAccess)
}

var systemSecrets = ident.Scope{Namespace: "kube-system", Name: ident.Any}

// own is what a subject reaches by its own bindings and not already as a member of its groups.
func own(g *graph.Graph, subject ident.Subject, level result.Level) graph.Set {
	return g.BoundReach(subject, level).Minus(g.GroupReach(subject, level))
}

func (s *side) subjectFacts(subject ident.Subject, protected []graph.Set) *SubjectFacts {
	g, asked := s.graph, s.graph.Set(s.scope())
	all, direct := own(g, subject, result.Indirect), own(g, subject, result.Direct)
	conditional := own(g, subject, result.Conditional).Minus(g.Reach(subject, result.Indirect))
	gained, compared := s.gained[subject]
	if !compared {
		gained = g.None()
	}
	all = all.Union(direct)
	if all.Union(conditional).Union(gained).Intersect(asked).Empty() {
		return nil
	}
	view := func(set graph.Set) View { return s.view(set, gained) }
	f := &SubjectFacts{
		Subject: subject, Name: subject.String(), Home: subject.Namespace, All: view(all), Direct: view(direct), Gained: view(gained),
		Indirect: view(all.Minus(g.Reach(subject, result.Direct))), Unintended: view(direct.Minus(g.Gettable(subject))), Conditional: view(conditional),
	}
	if all.Intersect(asked).Empty() {
		return &SubjectFacts{Subject: subject, Name: f.Name, Conditional: f.Conditional}
	}
	if namespace, ok := strings.CutPrefix(subject.Name, ident.AllAccounts.Name+":"); ok && subject.Kind == ident.KindGroup {
		f.Home = namespace
	}
	if f.Home != "" {
		f.Foreign = view(all.Minus(g.Set(ident.Scope{Namespace: f.Home, Name: ident.Any})))
	}
	if all.Has(systemSecrets) {
		f.System = view(all.Intersect(g.Set(systemSecrets)))
	}
	forbidden := g.None()
	for i, p := range s.Settings.Protect {
		if reached := all.Intersect(protected[i]); !reached.Empty() && !p.Allows(subject) {
			forbidden = forbidden.Union(reached)
			f.Protections = append(f.Protections, p.Secrets.String())
		}
	}
	f.Protected = view(forbidden)
	return f
}

func (s *side) view(set, gained graph.Set) View {
	if set.Empty() {
		return View{}
	}
	v := View{
		set: set, Any: true, Everything: set.Has(ident.Everything), Gained: !set.Intersect(gained).Empty(),
		Secrets: set.Secrets(), Namespaces: set.Namespaces(),
	}
	// A built-in rule names no more than these, and a chain a thousand deep would list a million.
	const enough = 4
	for scope := range set.Scopes(ident.Everything) {
		v.Scopes = append(v.Scopes, scope)
		if len(v.Scopes) == enough && !s.Engine.HasCustom(rules.Subject) {
			break
		}
	}
	return v
}

// takeAccess keeps the worst of a subject's ranked findings, and all the others.
func (s *side) takeAccess(facts *SubjectFacts, verdicts []rules.Verdict) {
	var kept []rules.Verdict
	for _, v := range verdicts {
		if s.Settings.Apply(&v.Finding) {
			kept = append(kept, v)
		}
	}
	slices.SortStableFunc(kept, func(a, b rules.Verdict) int { return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), a.Rank-b.Rank) })
	ranked := false
	for _, v := range kept {
		if v.Rank > 0 && ranked {
			continue
		}
		ranked = ranked || v.Rank > 0
		view := facts.view(v.Through)
		if view.Gained && s.gained != nil {
			view = &View{set: view.set.Intersect(s.gained[facts.Subject])}
		}
		access := s.graph.Witness(facts.Subject, s.shown(view.set))
		v.Subject = facts.Subject
		v.Secrets = access.Secrets
		v.Level = access.Level
		v.Path = access.Path
		if len(v.Path) > 0 {
			first := &v.Path[0]
			v.Object, v.Location = cmp.Or(first.Binding, first.Role), cmp.Or(first.SubjectLocation, first.Location)
			if i := slices.IndexFunc(first.With, func(r result.Right) bool { return r.Binding.Name != "" }); first.Binding.Name == "" && i >= 0 {
				v.Object = first.With[i].Binding
				v.Location = first.With[i].SubjectLocation
			}
		}
		s.findings = append(s.findings, v.Finding)
	}
}

// shown picks the scope whose chain a finding shows: one with many Secrets, in the namespace asked about.
func (s *side) shown(set graph.Set) ident.Scope {
	const mostTried = 20
	var best ident.Scope
	for _, within := range []ident.Scope{s.scope(), ident.Everything} {
		tried, heaviest := 0, -1
		for scope := range set.Scopes(within) {
			if weight := s.graph.Set(scope).Weight(); weight > heaviest {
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
