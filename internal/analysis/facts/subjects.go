package facts

import (
	"slices"
	"strings"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// Subject is the input of a rule on subjects. It holds only what users' bindings give the
// subject itself: what it has through a group is the group's, and is judged there. Its views leave
// out what the settings expect it to reach.
type Subject struct {
	Subject ident.Subject `json:"subject"`
	// Name is the subject as the command line writes it.
	Name string `json:"name"`
	// Home is the namespace of a ServiceAccount, or of a namespace's group of them.
	Home string `json:"home"`
	// HomeLabels are the labels of that namespace.
	HomeLabels map[string]string `json:"homeLabels"`
	// Everyone is set for anonymous users, every signed-in user and every ServiceAccount.
	Everyone bool `json:"everyone"`
	// Ambient is set for a namespace's default ServiceAccount and for its group of them, which pods have without asking.
	Ambient bool `json:"ambient"`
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
	// Expected is what it reaches as the settings expect.
	Expected View `json:"expected"`
	// DaemonSets lists those that run as this ServiceAccount, and so put its token on their nodes.
	DaemonSets []ident.Object `json:"daemonSets"`
	// Routes lists each of its rights that starts a route, whether or not a Secret lies at the end today.
	Routes []Route `json:"routes"`
	// Bindings lists the bindings that name it.
	Bindings []BindingOfSubject `json:"bindings"`
}

// View is a set of Secrets.
type View struct {
	// Any is false for the empty set.
	Any bool `json:"any"`
	// Everything is set when it has every namespace, those to come included.
	Everything bool `json:"everything"`
	// System is set when it has some of kube-system.
	System bool `json:"system"`
	// Gained is set when some of it is not reached in the base or baseline.
	Gained bool `json:"gained"`
	// Trimmed is set when access that the settings accept was taken out of it.
	Trimmed bool `json:"trimmed"`
	// Secrets counts its members that the input holds.
	Secrets int `json:"secrets"`
	// Namespaces counts the namespaces that it has as a whole.
	Namespaces int `json:"namespaces"`
	// Scopes lists its widest parts. "*" stands for every namespace or name.
	Scopes []ident.Scope `json:"scopes"`

	Set graph.Set `json:"-"`
}

// Through is the view that a finding names for its chain or, where that is empty, the nearest that is not.
func (f *Subject) Through(name string) *View {
	views := map[string]*View{
		"direct": &f.Direct, "indirect": &f.Indirect, "foreign": &f.Foreign, "system": &f.System, "protected": &f.Protected,
		"unintended": &f.Unintended, "conditional": &f.Conditional, "gained": &f.Gained, "expected": &f.Expected,
	}
	for _, v := range []*View{views[name], &f.All} {
		if v != nil && v.Any {
			return v
		}
	}
	return &f.Conditional
}

// SubjectOptions are what subjects' facts depend on beside the graph.
type SubjectOptions struct {
	Expected *allowlist.Access
	// Gained holds what each subject reaches and did not in the base.
	Gained map[ident.Subject]graph.Set
	// Brief is set when every rule has said that it can do without the long lists.
	Brief bool
}

// A sentence names three scopes, and must know whether there are more. A chain a thousand deep would list a million.
const briefScopes = 4

// Subjects makes the facts of a cluster's subjects.
type Subjects struct {
	Cluster
	SubjectOptions
	graph         *graph.Graph
	asked, system graph.Set
	daemonSets    map[ident.Subject][]ident.Object
}

var systemSecrets = ident.EveryIn("kube-system")

// Subjects prepares the facts of the subjects of a graph.
func (c Cluster) Subjects(g *graph.Graph, options SubjectOptions) *Subjects {
	return &Subjects{Cluster: c, SubjectOptions: options, graph: g, asked: g.Set(c.Asked()), system: g.Set(systemSecrets), daemonSets: c.daemonSets()}
}

// All yields the facts of each subject that has a route which bears on the Secrets asked about.
func (s *Subjects) All(yield func(*Subject) bool) {
	for _, subject := range s.graph.Subjects() {
		f := s.Without(subject, s.graph.None())
		if (f.All.Any || f.Conditional.Any || f.Protected.Any || f.Expected.Any || len(f.Routes) > 0) && !yield(f) {
			return
		}
	}
}

// Without gives a subject's facts as if it did not reach some Secrets.
func (s *Subjects) Without(subject ident.Subject, excepted graph.Set) *Subject {
	f := &Subject{Subject: subject, Name: subject.String(), Home: homeOf(subject), DaemonSets: s.daemonSets[subject]}
	f.Everyone = subject.IsEveryone()
	f.Ambient = f.Home != "" && (subject.Kind == ident.KindGroup || subject.Name == "default")
	f.HomeLabels = s.NamespaceLabels(f.Home)
	s.addViews(f, excepted)
	if !s.Brief {
		s.addRights(f)
	}
	return f
}

func homeOf(subject ident.Subject) string {
	if namespace, ok := strings.CutPrefix(subject.Name, ident.AllAccounts.Name+":"); ok && subject.Kind == ident.KindGroup {
		return namespace
	}
	return subject.Namespace
}

// own is what a subject reaches by its own bindings and not already as a member of its groups.
func (s *Subjects) own(subject ident.Subject, level api.Level) graph.Set {
	return s.graph.ReachByOwnBindings(subject, level).Minus(s.graph.GroupReach(subject, level))
}

func (s *Subjects) addViews(f *Subject, excepted graph.Set) {
	g, subject := s.graph, f.Subject
	direct := s.own(subject, api.Direct)
	all := s.own(subject, api.Indirect).Union(direct)
	conditional := g.ConditionalReach(subject).Minus(g.GroupReach(subject, api.Conditional))
	if all.Union(conditional).Intersect(s.asked).Empty() {
		return
	}
	gained, compared := s.Gained[subject]
	if !compared {
		gained = g.None()
	}
	// What is expected and yet forbidden is in the view Protected alone, so that it makes one finding.
	accepted := s.Expected.Expected(subject).Union(excepted)
	view := func(set graph.Set) View {
		v := s.view(set.Minus(accepted), gained)
		v.Trimmed = v.Any && !set.Intersect(accepted).Empty()
		return v
	}
	f.Expected = s.view(all.Intersect(s.Expected.Accepted(subject)), gained)
	if !all.Union(conditional).Minus(accepted).Intersect(s.asked).Empty() {
		f.Conditional = view(conditional)
	}
	if all.Intersect(s.asked).Empty() {
		return
	}
	// Only protect's own allow list lets a subject in, so this view keeps what is expected.
	forbidden, protections := s.Expected.Forbidden(subject, all.Minus(excepted))
	f.Protected = s.view(forbidden, gained)
	f.Protections = protections
	if all.Minus(accepted).Intersect(s.asked).Empty() {
		return
	}
	f.All = view(all)
	f.Direct = view(direct)
	f.Gained = view(gained)
	f.Indirect = view(all.Minus(g.Reach(subject, api.Direct)))
	f.Unintended = view(direct.Minus(g.Gettable(subject)))
	if f.Home != "" {
		f.Foreign = view(all.Minus(g.Set(ident.EveryIn(f.Home))))
	}
	if f.All.Any && f.All.Set.Has(systemSecrets) {
		f.System = view(all.Intersect(s.system))
	}
}

func (s *Subjects) view(set, gained graph.Set) View {
	if set.Empty() {
		return View{}
	}
	v := View{
		Set:        set,
		Any:        true,
		Everything: set.Has(ident.Everything),
		System:     !set.Intersect(s.system).Empty(),
		Gained:     !set.Intersect(gained).Empty(),
		Secrets:    set.Secrets(),
		Namespaces: set.Namespaces(),
	}
	for scope := range set.Scopes(ident.Everything) {
		v.Scopes = append(v.Scopes, scope)
		if s.Brief && len(v.Scopes) == briefScopes {
			break
		}
	}
	return v
}

func (s *Subjects) addRights(f *Subject) {
	firstSteps := slices.DeleteFunc(s.graph.FirstSteps(f.Subject), func(o graph.FirstStep) bool { return o.Namespace != "" && !s.Within(o.Namespace) })
	for _, step := range firstSteps {
		f.Routes = append(f.Routes, s.route(step))
	}
	for binding, entry := range s.graph.Bindings(f.Subject) {
		f.Bindings = append(f.Bindings, BindingOfSubject{Binding: binding.ID, Role: binding.Role, Location: entry.Location})
	}
}
