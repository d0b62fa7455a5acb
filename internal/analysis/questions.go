package analysis

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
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
	g := r.Graph(m, q)
	topics := api.TopicAccess
	if q.Secrets.IsOne() {
		topics |= api.TopicConsumers
	}
	list := &api.AccessList{Header: r.Header("AccessList", m, g, q, topics), Subject: q.Subject, Secrets: q.Secrets}
	stock, meant := NewStock(g, &list.Header), r.Expected(g)
	if q.Subject.Name == "" {
		all := &readers{Run: r, graph: g, asked: q.Secrets, stock: stock, meant: meant}
		list.ConditionalOmitted = all.survey()
		list.Readers = all.entries
	} else {
		answer := g.Entries(q.Subject, graph.Question{Secrets: q.Secrets, Conditional: r.Conditional})
		list.Access = answer.Access
		list.ConditionalOmitted = answer.Conditional
		stock.MarkEntries(list.Access)
		meant.Mark(list.Access, q.Secrets)
		list.Notes = append(list.Notes, slices.Concat(PodsNote(m.Inventory, q.Subject), KnownGroupsNote(g, q))...)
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
	if !r.Conditional {
		all := len(routes.Access)
		routes = g.Explain(q.Subject, q.Secrets, api.Indirect)
		doc.ConditionalOmitted = max(0, all-len(routes.Access))
	}
	doc.Access = routes.Access
	r.Expected(g).Mark(doc.Access, q.Secrets)
	doc.Cut = routes.Cut
	return doc
}
