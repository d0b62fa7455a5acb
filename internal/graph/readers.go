package graph

import (
	"iter"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Reader is what one subject's own rights reach at one level, and at no stronger one. It has no chains yet: they cost
// far more than reach does, and most of those in a large cluster are never shown.
type Reader struct {
	Subject ident.Subject
	Level   api.Level

	graph *Graph
	asked ident.Scope
	// builtin is the part of reach to which only Kubernetes' own policy leads.
	reach, builtin Set
}

// Readers yields, by level and then by subject, those whose reach overlaps some Secrets.
func (g *Graph) Readers(asked ident.Scope) iter.Seq[Reader] {
	return func(yield func(Reader) bool) {
		mayLeadAtStrongerLevel := func(*vertex) bool { return false }
		for l := range levels {
			mayLead := g.mayLeadTo(asked, l)
			for _, who := range g.actors {
				if !mayLead(who.vertex) {
					continue
				}
				stronger := g.None()
				if mayLeadAtStrongerLevel(who.vertex) {
					stronger = g.reach(who.vertex, l-1)
				}
				if stronger.Has(asked) {
					continue
				}
				r := Reader{Subject: *who.subject, Level: l.public(), graph: g, asked: asked, reach: g.reachFrom(who, l, ownEdge).Minus(stronger)}
				if !r.reach.Overlaps(asked) {
					continue
				}
				r.builtin = r.reach.Minus(g.reachFrom(who, l, grantedEdge))
				if !yield(r) {
					return
				}
			}
			mayLeadAtStrongerLevel = mayLead
		}
	}
}

// mayLeadTo gives a test that spares working out the reach of those who have none of some Secrets.
// For one Secret, a search backward from it sees only the part of the graph that leads there.
func (g *Graph) mayLeadTo(secrets ident.Scope, l level) func(*vertex) bool {
	if !secrets.IsOne() {
		return func(*vertex) bool { return true }
	}
	backward := g.treeTo(secrets, l)
	return func(v *vertex) bool { return backward[v.id].leads }
}

// Scopes yields the Secrets of each of its entries, in order.
func (r Reader) Scopes() iter.Seq[ident.Scope] { return r.reach.Scopes(r.asked) }

// IsBuiltin reports whether only Kubernetes' own policy leads to one of its scopes.
func (r Reader) IsBuiltin(scope ident.Scope) bool { return r.builtin.Has(scope) }

// AllBuiltin reports whether IsBuiltin holds for each of its scopes.
func (r Reader) AllBuiltin() bool { return r.builtin.root == r.reach.root }

// Entries gives some of its scopes their chains.
func (r Reader) Entries(scopes []ident.Scope) []api.Access {
	return r.graph.entries(r.Subject, levelOf(r.Level), ownEdge, scopes)
}
