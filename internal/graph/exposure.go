package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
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
