package remedy

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"secret-audit/internal/graph"
	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/kinds"
	"secret-audit/internal/rbac"
	"secret-audit/internal/result"
)

// Question says which exposure is to go.
type Question struct {
	// Secrets bounds what counts.
	Secrets ident.Scope
	// Subject, when set, is the only one whose reach counts.
	Subject ident.Subject
	// Allowed reports whether a subject is to keep its access. No change takes a right from one.
	Allowed func(ident.Subject) bool
	Graph   graph.Options
}

// planner holds what all states of a search share.
type planner struct {
	Question
	ctx      context.Context //nolint:containedctx // It lives for one call.
	inv      *inventory.Inventory
	start    *state
	bindings map[ident.Object][]int
	roles    map[ident.Object][]int
	holders  *holders
	// named holds the Secrets that each account's workloads name.
	named map[ident.Subject][]string
	// original is the graph before any edit, and stock what it says of each subject's add-on.
	original *graph.Graph
	stock    map[ident.Subject]result.Addon
	// settings holds, by cause, those that chains have gone through.
	settings map[string]*setting
	// builds is how many more graphs the search may build.
	builds int
}

// state is the cluster after some edits.
type state struct {
	edits    []edit
	inv      *inventory.Inventory
	graph    *graph.Graph
	readers  []reader
	exposure int
	// unmeant is the part of the exposure that is not of add-ons' own accounts.
	unmeant int
}

type reader struct {
	subject ident.Subject
	weight  int
}

func newPlanner(ctx context.Context, inv *inventory.Inventory, q Question) *planner {
	q.Graph.Reaggregate = true
	p := &planner{Question: q, ctx: ctx, inv: inv, bindings: map[ident.Object][]int{}, roles: map[ident.Object][]int{}, named: map[ident.Subject][]string{}}
	p.stock = map[ident.Subject]result.Addon{}
	p.settings = map[string]*setting{}
	for i := range inv.Bindings {
		p.bindings[inv.Bindings[i].ID] = append(p.bindings[inv.Bindings[i].ID], i)
	}
	for i := range inv.Roles {
		p.roles[inv.Roles[i].ID] = append(p.roles[inv.Roles[i].ID], i)
	}
	for i := range inv.Workloads {
		w := &inv.Workloads[i]
		account := ident.Account(w.ID.Namespace, w.Spec.Account)
		for _, use := range w.Spec.Uses {
			if use.Kind == kinds.Secret && w.Owner.Name == "" && !slices.Contains(p.named[account], use.Name) {
				p.named[account] = append(p.named[account], use.Name)
			}
		}
	}
	p.start = p.after(nil)
	p.Graph.Like = p.start.graph
	p.holders = newHolders(inv, p.start.graph)
	// The bound is on work and not on time, so that equal input gives an equal plan.
	const work, fewest, most = 6_000_000, 12, 1500
	p.builds = min(max(work/p.start.graph.Size(), fewest), most)
	return p
}

func (p *planner) spent() bool { return p.builds <= 0 || p.ctx.Err() != nil }

func (p *planner) after(edits []edit) *state {
	p.builds--
	s := &state{edits: edits, inv: apply(p.inv, edits)}
	options := p.Graph
	options.Closed = closedBy(edits)
	s.graph = graph.Build(s.inv, options)
	p.original = cmp.Or(p.original, s.graph)
	subjects, reach := s.graph.Subjects(), s.graph.BoundReach
	if p.Subject.Name != "" {
		subjects = []ident.Subject{p.Subject}
		reach = s.graph.Reach
	}
	asked := s.graph.Set(p.Secrets)
	for _, subject := range subjects {
		set := reach(subject, result.Indirect)
		weight := 0
		if p.Secrets.Name == ident.Any {
			weight = set.Intersect(asked).Weight()
		} else if set.Has(p.Secrets) {
			weight = 1
		}
		if weight > 0 && (subject == p.Subject || !p.Allowed(subject)) {
			s.readers = append(s.readers, reader{subject, weight})
			s.exposure += weight
			if p.addonOf(subject) == "" {
				s.unmeant += weight
			}
		}
	}
	slices.SortStableFunc(s.readers, func(a, b reader) int { return b.weight - a.weight })
	return s
}

func (p *planner) with(s *state, more ...edit) *state { return p.after(slices.Concat(s.edits, more)) }

// chain is one way in, with the edits that would break it.
type chain struct {
	result.Access
	edits []edit
}

// chains gives a few entries of each of the readers that reach the most.
func (p *planner) chains(s *state, readers, each int) []chain {
	var all []chain
	for _, r := range s.readers[:min(readers, len(s.readers))] {
		ask := s.graph.EntriesWithoutGroups
		if r.subject == p.Subject {
			ask = s.graph.Entries
		}
		for _, entry := range ask(r.subject, graph.Question{Secrets: p.Secrets, Limit: each}).Access {
			c := chain{Access: entry}
			if entry.Builtin && r.subject != p.Subject {
				// Kubernetes' own right hides the one that a user added.
				c.Access = s.graph.Witness(r.subject, firstScope(s.graph.BoundReach(r.subject, result.Indirect), p.Secrets))
			}
			c.edits = p.settingEdits(&c.Access)
			for i := range c.Path {
				for _, right := range c.Path[i].Rights() {
					c.edits = append(c.edits, p.editsOf(s.inv, c.Path[i].Actor, &right)...)
				}
			}
			all = append(all, c)
		}
	}
	return all
}

func firstScope(set graph.Set, within ident.Scope) ident.Scope {
	for scope := range set.Scopes(within) {
		return scope
	}
	return within
}

// editsOf lists the permitted edits that take a right away.
func (p *planner) editsOf(inv *inventory.Inventory, actor ident.Subject, right *result.Right) []edit {
	var edits []edit
	holder := actor
	if right.Group != "" {
		holder = ident.Group(right.Group)
	}
	for _, i := range p.bindings[right.Binding] {
		if !rbac.IsBootstrapGrant(&inv.Bindings[i], holder) && (holder == p.Subject || !p.Allowed(holder)) {
			edits = append(edits, edit{action: dropSubject, object: i, subject: holder})
		}
	}
	if right.Rule == nil {
		return edits
	}
	id, request := right.Role, right.Request
	if right.Rule.From != "" {
		id = ident.Object{Kind: kinds.ClusterRole, Name: right.Rule.From}
	}
	for _, i := range p.roles[id] {
		role := &inv.Roles[i]
		if rbac.IsBootstrapRole(id) || len(role.Selectors) > 0 || p.holders.any(id, func(s ident.Subject) bool { return s != p.Subject && p.Allowed(s) }) {
			continue
		}
		for j := range role.Rules {
			if rbac.Matches(&role.Rules[j].PolicyRule, request) {
				edits = append(edits, p.ruleEdits(role, edit{object: i, rule: j}, request)...)
			}
		}
	}
	return edits
}

// ruleEdits makes none for a wildcard, which cannot lose one member.
func (p *planner) ruleEdits(role *inventory.Role, at edit, request rbac.Request) []edit {
	var edits []edit
	rule := &role.Rules[at.rule]
	add := func(action, word string, listed []string) {
		at.action = action
		at.word = word
		if slices.Contains(listed, word) && !slices.Contains(listed, "*") {
			edits = append(edits, at)
		}
	}
	if names := p.namesInUse(role.ID); request.Resource == secrets && len(rule.ResourceNames) == 0 && len(names) > 0 &&
		slices.Contains(rule.Resources, secrets) && !slices.Contains(rule.Resources, "*") && !slices.Contains(names, p.Secrets.Name) {
		at.action, at.word = restrictNames, strings.Join(names, "/")
		edits = append(edits, at)
	}
	add(dropName, request.Name, rule.ResourceNames)
	add(dropVerb, request.Verb, rule.Verbs)
	add(dropResource, request.Resource, rule.Resources)
	return edits
}

// namesInUse lists the Secrets that the workloads of a role's holders name, if all of those are accounts.
func (p *planner) namesInUse(role ident.Object) []string {
	const mostHolders = 20
	var names []string
	holders := p.holders.of(role)
	for _, holder := range holders[:min(len(holders), mostHolders+1)] {
		if len(holders) > mostHolders || holder.Kind != ident.KindAccount || holder.Namespace != cmp.Or(role.Namespace, holder.Namespace) {
			return nil
		}
		names = append(names, p.named[holder]...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// holders knows to whom each role's rules are bound, through aggregation too.
type holders struct {
	bound   map[ident.Object][]ident.Subject
	into    map[ident.Object][]ident.Object
	known   map[ident.Object][]ident.Subject
	matches map[ident.Object]bool
}

func newHolders(inv *inventory.Inventory, g *graph.Graph) *holders {
	h := &holders{bound: map[ident.Object][]ident.Subject{}, into: g.Roles().AggregatedInto(), known: map[ident.Object][]ident.Subject{}, matches: map[ident.Object]bool{}}
	for i := range inv.Bindings {
		b := &inv.Bindings[i]
		for _, entry := range b.Subjects {
			if subject, ok := b.Identity(entry); ok {
				h.bound[b.Role] = append(h.bound[b.Role], subject)
			}
		}
	}
	return h
}

func (h *holders) of(role ident.Object) []ident.Subject {
	subjects, known := h.known[role]
	if !known {
		for _, id := range append([]ident.Object{role}, h.into[role]...) {
			subjects = append(subjects, h.bound[id]...)
		}
		slices.SortFunc(subjects, ident.Subject.Compare)
		subjects = slices.Compact(subjects)
		h.known[role] = subjects
	}
	return subjects
}

// any must always be given the same test.
func (h *holders) any(role ident.Object, test func(ident.Subject) bool) bool {
	found, known := h.matches[role]
	if !known {
		found = slices.ContainsFunc(h.of(role), test)
		h.matches[role] = found
	}
	return found
}
