package analysis

import (
	"cmp"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
)

// Question is what who-can, access, explain and fix are asked.
type Question struct {
	Secrets ident.Scope
	// Subject is empty for a question about everyone. Groups are those that it is said to be in.
	Subject ident.Subject
	Groups  []string
}

// Access answers who-can or, for a question with a subject, access.
func (r *Run) Access(m *model.Model, q Question) *api.AccessList {
	options := r.GraphOptions(q)
	options.OnlyAsked = true
	g := graph.Build(m.Inventory, options)
	topics := api.TopicAccess | api.TopicActivity
	if q.Secrets.IsOne() {
		topics |= api.TopicConsumers
	}
	list := &api.AccessList{Header: r.Header("AccessList", m, g, q, topics), Subject: q.Subject, Secrets: q.Secrets}
	stock, allowed := allowlist.NewStock(g, &list.Header), r.Expected(g)
	if q.Subject.Name == "" {
		all := &readers{Run: r, all: slices.Collect(g.Readers(q.Secrets)), asked: q.Secrets, stock: stock, allowed: allowed}
		list.ConditionalOmitted = all.survey()
		list.Readers = all.entries
		if list.ConditionalOmitted > 0 && (q.Secrets.IsOne() || !all.anyCertain) {
			list.Conditional = all.conditional()
		}
		for _, subject := range g.HeldSubjects() {
			if !g.Reach(subject, api.Indirect).Has(q.Secrets) {
				list.Closed = append(list.Closed, g.ClosedRoutes(subject, q.Secrets)...)
			}
		}
	} else {
		entries := g.Entries(q.Subject, graph.EntryFilter{Secrets: q.Secrets, Conditional: true})
		stock.MarkEntries(entries)
		allowed.Mark(entries, q.Secrets)
		list.Access = entries
		list.Closed = closedTo(g, q)
		if !r.Conditional {
			list.Access, list.Conditional = api.SplitConditional(entries)
			list.ConditionalOmitted = len(list.Conditional)
		}
		list.Notes = append(list.Notes, slices.Concat(PodsNote(m.Inventory, q.Subject), KnownGroupsNote(g, q), openDoorNotes(g, q))...)
	}
	if q.Secrets.IsOne() {
		list.Consumers = consumers(m.Inventory, q.Secrets)
	}
	return list
}

// Explain answers explain.
func (r *Run) Explain(m *model.Model, q Question) *api.Explanation {
	g := r.Graph(m, q)
	doc := &api.Explanation{Header: r.Header("Explanation", m, g, q, api.TopicAccess|api.TopicActivity), Subject: q.Subject, Secrets: q.Secrets}
	doc.Notes = append(doc.Notes, KnownGroupsNote(g, q)...)
	routes := g.Explain(q.Subject, q.Secrets, api.Conditional)
	doc.FoldConditional = !r.Conditional
	doc.Access = routes.Access
	r.Expected(g).Mark(doc.Access, q.Secrets)
	doc.Cut = routes.Cut
	doc.Closed = closedTo(g, q)
	return doc
}

// closedTo lists the routes that admission refuses to the subject of a question and, unless it gets through, to its groups.
func closedTo(g *graph.Graph, q Question) []api.ClosedRoute {
	closed := g.ClosedRoutes(q.Subject, q.Secrets)
	if g.Reach(q.Subject, api.Indirect).Has(q.Secrets) {
		return closed
	}
	for _, group := range g.AllGroupsOf(q.Subject) {
		closed = append(closed, g.ClosedRoutes(group, q.Secrets)...)
	}
	return closed
}

// consumers lists what uses or produces a Secret. A workload stands for its pods.
func consumers(inv *inventory.Inventory, secret ident.Scope) []api.Consumer {
	found := []api.Consumer{}
	for c := range inv.ConsumersOf(secret) {
		found = append(found, api.Consumer{Object: c.Object, How: c.How, Container: c.Container, Location: c.Location})
	}
	order := func(a, b api.Consumer) int {
		return cmp.Or(a.Object.Compare(b.Object), cmp.Compare(a.Container, b.Container), cmp.Compare(a.How, b.How))
	}
	slices.SortStableFunc(found, order)
	return slices.CompactFunc(found, func(a, b api.Consumer) bool { return order(a, b) == 0 })
}
