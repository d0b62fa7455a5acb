package remediation

import (
	"slices"
	"sync"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// state is the cluster after some edits.
type state struct {
	edits    []edit
	inv      *inventory.Inventory
	graph    *graph.Graph
	accepted Accepted
	// readers are those with reach that counts, the widest first.
	readers  []reader
	exposure int
	// floor is nil until a chain turns up that cannot be broken.
	floor *graph.Graph
}

type reader struct {
	subject ident.Subject
	exposed graph.Set
}

// after measures the cluster with some edits made.
func (p *Planner) after(edits []edit) *state {
	p.buildsLeft--
	if p.overlays {
		return p.overlay(edits)
	}
	return p.build(edits)
}

func (p *Planner) with(s *state, more ...edit) *state { return p.after(slices.Concat(s.edits, more)) }

// build gives a state a graph of its own. That numbers the Secrets afresh, since an edit may name one that nothing named
// before: sets of two such states cannot be combined.
func (p *Planner) build(edits []edit) *state {
	options := p.goal.Graph
	options.Closed = closedCauses(edits)
	s := &state{edits: edits, inv: apply(p.inv, edits)}
	s.graph = graph.Build(s.inv, options)
	s.accepted = p.goal.Meant(s.graph)
	subjects := s.graph.Subjects()
	if p.goal.hasSubject() {
		subjects = []ident.Subject{p.goal.Subject}
	}
	p.count(s, subjects)
	return s
}

// overlay estimates a state in the first one's graph. It may find too little reach, and never too much.
func (p *Planner) overlay(edits []edit) *state {
	m, unbound := newMask(p.first), map[ident.Subject]bool{}
	for _, e := range edits {
		m.add(e)
		unbound[e.subject] = true
	}
	s := &state{edits: edits, inv: apply(p.inv, edits), graph: p.first.graph.Without(m)}
	// An add-on's ServiceAccount that loses its other bindings is the add-on's again.
	accepted := sync.OnceValue(func() Accepted { return p.goal.Meant(s.graph) })
	s.accepted = func(subject ident.Subject) graph.Set {
		if unbound[subject] {
			return accepted()(subject)
		}
		return p.first.accepted(subject)
	}
	p.count(s, lists.Map(p.first.readers, func(r reader) ident.Subject { return r.subject }))
	return s
}

// count finds a state's readers among some subjects.
func (p *Planner) count(s *state, subjects []ident.Subject) {
	asked := s.graph.Set(p.goal.Secrets)
	for _, subject := range subjects {
		exposed := p.goal.reach(s.graph, subject).Intersect(asked)
		if !exposed.Empty() {
			exposed = exposed.Minus(s.accepted(subject))
		}
		if !exposed.Empty() {
			s.readers = append(s.readers, reader{subject, exposed})
			s.exposure += exposed.Weight()
		}
	}
	slices.SortStableFunc(s.readers, func(a, b reader) int { return b.exposed.Weight() - a.exposed.Weight() })
}

// reach counts a group's rights for the group alone, unless a member was asked about.
func (goal *Goal) reach(g *graph.Graph, subject ident.Subject) graph.Set {
	if subject == goal.Subject {
		return g.Reach(subject, api.Indirect)
	}
	return g.ReachByOwnBindings(subject, api.Indirect)
}

// Removed is the exposure to some Secrets that one graph has, and that another of the same roles lacks.
func (goal *Goal) Removed(before, after *graph.Graph, secrets []ident.Scope) int {
	subjects := before.Subjects()
	if goal.hasSubject() {
		subjects = []ident.Subject{goal.Subject}
	}
	accepted, removed := goal.Meant(before), 0
	for _, subject := range subjects {
		for _, secret := range secrets {
			isGone := goal.Secrets.Covers(secret) && goal.reach(before, subject).Has(secret) && !goal.reach(after, subject).Has(secret)
			if isGone && !accepted(subject).Has(secret) {
				removed++
			}
		}
	}
	return removed
}

func (s *state) reader(subject ident.Subject) (reader, bool) {
	i := slices.IndexFunc(s.readers, func(r reader) bool { return r.subject == subject })
	if i < 0 {
		return reader{}, false
	}
	return s.readers[i], true
}

func cached(accepted Accepted) Accepted {
	var known cache.Map[ident.Subject, graph.Set]
	return func(s ident.Subject) graph.Set { return known.Of(s, func() graph.Set { return accepted(s) }) }
}
