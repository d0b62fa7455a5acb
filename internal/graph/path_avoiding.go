package graph

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// Blocks says what a search is to take as removed.
type Blocks interface {
	// Grant reports whether a subject has lost its place in a binding.
	Grant(binding *inventory.Binding, holder ident.Subject) bool
	// Right reports whether a rule does not, or no longer, allow a request.
	Right(rule *inventory.Rule, request rbac.Request) bool
	// Setting reports whether an add-on's route with that cause is closed.
	Setting(cause string) bool
}

// Without is the graph as if edits were made, at a small part of the cost of building theirs. The two share their Sets.
// Only Reach, ReachByOwnBindings, Stock and PathAvoiding heed the blocks.
//
// It is an estimate, and never too high. Of several ways to complete a route that needs two rights, the graph may hold
// only one, and it holds nothing that an edit adds.
func (g *Graph) Without(blocks Blocks) *Graph {
	view := *g
	view.blocks = blocks
	view.closures = [levels]*closure{}
	return &view
}

// PathAvoiding is what a subject still reaches around some blocks.
type PathAvoiding struct {
	Reached Set
	// Chain leads to the widest part of Reached, unless that is empty.
	Chain api.Access
	// Work counts the edges that were looked at.
	Work int
}

// PathAvoiding searches for some Secrets around blocks. It estimates as Without does, for one subject, and gives a chain.
// With nothing blocked it agrees with Reach or, without inherited rights, with ReachByOwnBindings.
func (g *Graph) PathAvoiding(s ident.Subject, inherited bool, targets Set, blocks Blocks) PathAvoiding {
	found := PathAvoiding{Reached: g.None()}
	rest := targets
	useful := func(e *edge) bool {
		found.Work++
		return overlap(g.reach(e.to, indirect).root, rest.root) && !e.blocked(blocks) && !e.blocked(g.blocks)
	}
	from, first := g.principalOf(s).vertex, func(e *edge) bool { return (inherited || grantedEdge(e)) && useful(e) }
	forward := g.newSearch()
	forward.pushEdges(from, nil, indirect, first)
	// As for a witness, one search backward serves every subject whose search forward grows large.
	mayGoBack := targets.Weight() == 1
	var widest *vertex
	width := 0
	for v := forward.pop(); v != nil && !rest.Empty(); v = forward.pop() {
		if v.secrets != nil {
			hit := g.reach(v, direct).Intersect(targets)
			if hit.Weight() > width {
				widest, width = v, hit.Weight()
			}
			rest = rest.Minus(hit)
		}
		if mayGoBack && !rest.Empty() && found.Work+len(v.edges) > shortSearch {
			mayGoBack = false
			path := g.treeTo(targets.first(), indirect).pathFrom(from, indirect, first)
			if len(path) > 0 && !slices.ContainsFunc(path, func(e *edge) bool { return !useful(e) }) {
				return PathAvoiding{Reached: targets, Chain: g.entry(s, *path[len(path)-1].to.secrets, path, longestDetail), Work: found.Work}
			}
		}
		if overlap(g.reach(v, indirect).root, rest.root) {
			forward.pushEdges(v, v, indirect, useful)
		}
	}
	if widest != nil {
		found.Reached = targets.Minus(rest)
		found.Chain = g.entry(s, *widest.secrets, forward.pathTo(widest), longestDetail)
	}
	return found
}

func (e *edge) blocked(blocks Blocks) bool { return blocks != nil && e.restsOn(blocks) }

func (e *edge) restsOn(blocks Blocks) bool {
	if e.grant.blocked(blocks) || e.detail != nil && e.detail.through != nil && blocks.Setting(e.detail.through.Cause) {
		return true
	}
	if e.use == nil {
		return false
	}
	rights := e.rights()
	for i := range rights {
		for r := &rights[i]; r != nil; r = r.permit {
			if r.grant.blocked(blocks) || r.blocked(blocks) {
				return true
			}
		}
	}
	return false
}

// blocked holds when the right's rule has lost each verb that would do.
func (r *right) blocked(blocks Blocks) bool {
	if r.rule == nil {
		return false
	}
	request := r.request()
	for _, request.Verb = range r.permission.verbs {
		if !blocks.Right(r.rule.Rule, request) {
			return false
		}
	}
	return true
}

func (g *grant) blocked(blocks Blocks) bool {
	return g != nil && g.binding != nil && blocks.Grant(g.binding, *g.principal.subject)
}
