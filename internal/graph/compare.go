package graph

import (
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Compare makes the Sets of two graphs comparable. Sets taken from them before must not be used again.
func Compare(a, b *Graph) {
	joint := newSpace(atomsOf(slices.Concat(a.known, b.known)), a.inv, b.inv)
	for _, g := range []*Graph{a, b} {
		g.space = joint
		g.closures = [levels]*closure{}
		g.gets = nil
	}
}

// usable is a subject's reach, which is none while it does not exist.
func (g *Graph) usable(s ident.Subject, l level) Set {
	if g.Absent(s) {
		return g.None()
	}
	return g.Reach(s, l.public())
}

// beyond is what users' bindings give a subject at exactly one level, and what had lacks.
func (g *Graph) beyond(had Set, s ident.Subject, l level) Set {
	more := g.reachBy(s, l, grantedEdge).Minus(had).Minus(g.reachBy(s, l, memberEdge))
	if l > direct {
		more = more.Minus(g.Reach(s, (l - 1).public()))
	}
	return more
}

// Gained lists the entries that users' bindings give a subject here, and that it lacks in the base
// at that level or a stronger one. Compare must have been called. The Set holds their Secrets.
func (g *Graph) Gained(base *Graph, s ident.Subject, weakest api.Level) ([]api.Access, Set) {
	var entries []api.Access
	all := g.None()
	for l := direct; l <= levelOf(weakest); l++ {
		had := base.usable(s, l)
		more := g.beyond(had, s, l)
		scopes := notRenamed(more, had)
		for _, scope := range scopes {
			all = all.Union(more.Intersect(g.Set(scope)))
		}
		entries = append(entries, g.entries(s, l, grantedEdge, scopes)...)
	}
	return entries, all
}

// Lost lists the entries that users' bindings give a subject here, and that it lacks in the head. Compare must have been called.
//
// A grant that is narrowed from the cluster to prod loses each other namespace, and not */*. Only where the input names
// nothing that is lost under a wildcard does the entry have that wildcard, with the exceptions to it.
func (g *Graph) Lost(head *Graph, s ident.Subject, weakest api.Level) []api.Access {
	var entries []api.Access
	for l := direct; l <= levelOf(weakest); l++ {
		// Direct access that has become indirect is still access.
		kept := head.usable(s, max(l, indirect))
		lost := g.beyond(kept, s, l)
		if lost.Empty() {
			continue
		}
		whole := lost.withoutWildcardsOver(kept)
		entries = append(entries, g.entries(s, l, grantedEdge, notRenamed(whole, kept))...)
		for scope := range lost.Scopes(ident.Everything) {
			if whole.Intersect(g.Set(scope)).Empty() {
				entry := g.entries(s, l, grantedEdge, []ident.Scope{scope})[0]
				entry.Except = slices.Collect(kept.Scopes(scope))
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// withoutWildcardsOver drops the wildcards that also stand for some of another set, and keeps what is named under them.
func (s Set) withoutWildcardsOver(other Set) Set {
	for scope := range other.Scopes(ident.Everything) {
		for _, wider := range covers(scope) {
			if i, known := s.space.index(wider); known {
				s = s.Minus(Set{s.space, s.space.run(i, i+1, s.space.root())})
			}
		}
	}
	return s
}

func notRenamed(set, had Set) []ident.Scope {
	return slices.DeleteFunc(slices.Collect(set.Scopes(ident.Everything)), func(scope ident.Scope) bool { return renamed(scope, had) })
}

// renamed reports whether a set has the same Secret under another of Kustomize's hash suffixes.
func renamed(scope ident.Scope, set Set) bool {
	if scope.Name == ident.Any {
		return false
	}
	stable := ident.StableName(scope.Name)
	first, _ := set.space.index(ident.Scope{Namespace: scope.Namespace, Name: stable})
	for _, atom := range set.space.atoms[first:] {
		if atom.Namespace != scope.Namespace || !strings.HasPrefix(atom.Name, stable) {
			break
		}
		if atom != scope && ident.StableName(atom.Name) == stable && set.hasAtom(atom) {
			return true
		}
	}
	return false
}
