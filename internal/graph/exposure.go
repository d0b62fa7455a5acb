package graph

import (
	"iter"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// Exposure answers for a subject or, where the graph has one, for whoever has its Compromised object.
type Exposure struct {
	graph *Graph
	from  *vertex
	actor ident.Subject
}

// Exposure starts from a subject. With a Compromised object, the subject is only what its chains call their first actor.
func (g *Graph) Exposure(actor ident.Subject) Exposure {
	if g.intruder != nil {
		return Exposure{g, g.intruder, actor}
	}
	return Exposure{g, g.principalOf(actor).vertex, actor}
}

// Reach is all that is reached at a level or a stronger one.
func (e Exposure) Reach(l api.Level) Set { return e.graph.reach(e.from, levelOf(l)) }

// Chains gives a shortest chain to each of some Secrets that are reached at a level.
func (e Exposure) Chains(l api.Level, secrets []ident.Scope) [][]api.Step {
	chains := make([][]api.Step, len(secrets))
	for i, path := range e.graph.witnesses(e.from, levelOf(l), anyEdge, secrets) {
		chains[i] = steps(e.actor, path, longestDetail)
	}
	return chains
}

// Identities lists those that it is, or gets the token of, with no right needed: a pod's account, or that of a token Secret.
func (e Exposure) Identities() []ident.Subject {
	if e.from != e.graph.intruder {
		return []ident.Subject{e.actor}
	}
	var found []ident.Subject
	seen := map[*vertex]bool{}
	var visit func(v *vertex)
	visit = func(v *vertex) {
		if v.subject != nil {
			found = append(found, *v.subject)
			return
		}
		for _, next := range v.edges {
			if next.level < conditional && !seen[next.to] {
				seen[next.to] = true
				visit(next.to)
			}
		}
	}
	visit(e.from)
	return found
}

// Allowing yields the bindings that allow a subject a request, in whichever namespace each holds.
// Membership of system:masters needs none, and yields nil.
func (g *Graph) Allowing(s ident.Subject, request rbac.Request) iter.Seq[*inventory.Binding] {
	return func(yield func(*inventory.Binding) bool) {
		who := g.principalOf(s)
		if g.isMaster(who) && !yield(nil) {
			return
		}
		for held := range who.held() {
			if held.binding != nil && held.role.Allows(request) && !yield(held.binding) {
				return
			}
		}
	}
}
