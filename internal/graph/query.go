package graph

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// EntryFilter bounds the entries that are wanted.
type EntryFilter struct {
	// Secrets is what an entry must overlap.
	Secrets ident.Scope
	// Conditional asks for conditional entries too.
	Conditional bool
}

// WhoCan lists every subject's own entries. A group stands for its members.
func (g *Graph) WhoCan(q EntryFilter) []api.Access {
	var all []api.Access
	for reader := range g.Readers(q.Secrets) {
		if reader.Level == api.Conditional && !q.Conditional {
			break
		}
		all = append(all, reader.Entries(slices.Collect(reader.Scopes()))...)
	}
	return all
}

// EntriesWithoutGroups lists the entries of a subject that do not rest on its groups alone.
func (g *Graph) EntriesWithoutGroups(s ident.Subject, q EntryFilter) []api.Access {
	return g.entriesBy(s, q, ownEdge)
}

// Entries lists all of a subject's entries.
func (g *Graph) Entries(s ident.Subject, q EntryFilter) []api.Access {
	return g.entriesBy(s, q, anyEdge)
}

// SortAccess orders entries by level, subject and Secrets.
func SortAccess(entries []api.Access) {
	slices.SortStableFunc(entries, func(a, b api.Access) int {
		return cmp.Or(a.Level.Rank()-b.Level.Rank(), a.Subject.Compare(b.Subject), a.Secrets.Compare(b.Secrets))
	})
}

func (g *Graph) entriesBy(s ident.Subject, q EntryFilter, by edgeFilter) []api.Access {
	var all []api.Access
	stronger := g.None()
	for l := range levels {
		if stronger.Has(q.Secrets) || l == conditional && !q.Conditional {
			break
		}
		scopes := slices.Collect(g.reachBy(s, l, by).Minus(stronger).Scopes(q.Secrets))
		all = append(all, g.entries(s, l, by, scopes)...)
		stronger = g.reach(g.principalOf(s).vertex, l)
	}
	return all
}

// entries gives each scope a chain, and prefers one that starts with a user's binding.
func (g *Graph) entries(s ident.Subject, l level, by edgeFilter, scopes []ident.Scope) []api.Access {
	if len(scopes) == 0 {
		return nil
	}
	who := g.principalOf(s)
	granted := g.reachBy(s, l, grantedEdge)
	var own, rest []ident.Scope
	for _, scope := range scopes {
		if granted.Has(scope) {
			own = append(own, scope)
		} else {
			rest = append(rest, scope)
		}
	}
	paths := slices.Concat(g.witnesses(who.vertex, l, grantedEdge, own), g.witnesses(who.vertex, l, by, rest))
	entries := make([]api.Access, len(scopes))
	for i, scope := range slices.Concat(own, rest) {
		entries[i] = g.entry(s, scope, paths[i], longestChain)
	}
	SortAccess(entries)
	return entries
}

func (g *Graph) entry(s ident.Subject, scope ident.Scope, path []*edge, limit int) api.Access {
	a := api.Access{Subject: s, Secrets: scope, Level: levelOfPath(path).public(), Path: steps(s, path, limit)}
	if i := slices.IndexFunc(path, ownEdge); i >= 0 {
		a.Builtin = path[i].builtin
	}
	a.Members = g.members[s]
	return a
}

func levelOfPath(path []*edge) level {
	weakest := direct
	for _, e := range path {
		weakest = max(weakest, e.level)
	}
	return weakest
}

// Witness is the strongest chain by which a subject's own rights reach a scope that ReachByOwnBindings has.
func (g *Graph) Witness(s ident.Subject, scope ident.Scope) api.Access {
	l := direct
	for l < conditional && !g.reachBy(s, l, grantedEdge).Has(scope) {
		l++
	}
	return g.entries(s, l, grantedEdge, []ident.Scope{scope})[0]
}
