package graph

import (
	"iter"
	"slices"

	"secret-audit/internal/api/ident"
)

// Set is a set of Secrets, those that do not exist yet included. Sets of two graphs
// can be combined only after Compare.
type Set struct {
	space *space
	root  *node
}

// Set is the Secrets of a scope that the graph knows of.
func (g *Graph) Set(scope ident.Scope) Set { return Set{g.space, g.space.of(scope)} }

// None is the empty set.
func (g *Graph) None() Set { return Set{space: g.space} }

// Select gathers the known Secrets that pass a test. A scope with a wildcard is
// tested too, and stands for the Secrets under it that nothing names.
func (g *Graph) Select(keep func(ident.Scope) bool) Set {
	return Set{g.space, g.space.filter(keep, g.space.root())}
}

func (s Set) combine(op operation, t Set) Set {
	return Set{s.space, s.space.combine(op, s.root, t.root)}
}

// Union is the Secrets in either set.
func (s Set) Union(t Set) Set { return s.combine(union, t) }

// Intersect is the Secrets in both sets.
func (s Set) Intersect(t Set) Set { return s.combine(intersection, t) }

// Minus is the Secrets of s that are not in t.
func (s Set) Minus(t Set) Set { return s.combine(difference, t) }

// Empty reports whether the set has nothing.
func (s Set) Empty() bool { return s.root == nil }

func (s Set) counts() node {
	if s.root == nil {
		return node{}
	}
	return *s.root
}

// Secrets counts the members that the input holds.
func (s Set) Secrets() int { return int(s.counts().held) }

// Namespaces counts the namespaces that the set has as a whole.
func (s Set) Namespaces() int { return int(s.counts().wholes) }

// Weight counts each Secret that the input holds or names, and the rest of each namespace as one more.
func (s Set) Weight() int { return s.root.atoms() }

// first is the first atom of a set that is not empty.
func (s Set) first() ident.Scope { return s.space.atoms[s.root.next(0)] }

// covers lists the scopes that cover a scope, widest first.
func covers(scope ident.Scope) []ident.Scope {
	all := [...]ident.Scope{ident.Everything, {Namespace: scope.Namespace, Name: ident.Any}, {Namespace: ident.Any, Name: scope.Name}, scope}
	distinct := make([]ident.Scope, 0, len(all))
	for _, s := range all {
		if !slices.Contains(distinct, s) {
			distinct = append(distinct, s)
		}
	}
	return distinct
}

func (s Set) hasAtom(scope ident.Scope) bool {
	i, known := s.space.index(scope)
	return known && s.root.next(i) == i
}

// Has reports whether the set has a scope: one Secret, or all that a wildcard stands for.
func (s Set) Has(scope ident.Scope) bool {
	if s.Empty() {
		return false
	}
	if i, known := s.space.index(scope); known {
		return s.root.next(i) == i
	}
	return slices.ContainsFunc(covers(scope), s.hasAtom)
}

// Overlaps reports whether the set has any Secret of a scope.
func (s Set) Overlaps(scope ident.Scope) bool {
	for range s.Scopes(scope) {
		return true
	}
	return false
}

// Scopes yields the widest scopes of the set that overlap within, in order.
func (s Set) Scopes(within ident.Scope) iter.Seq[ident.Scope] {
	return func(yield func(ident.Scope) bool) {
		if s.Empty() {
			return
		}
		wider := covers(within)
		if i := slices.IndexFunc(wider, s.hasAtom); i >= 0 {
			yield(wider[i])
			return
		}
		sp := s.space
		first := s.root.next(0)
		// Atoms for one name in every namespace come first, and few sets have any.
		namesEverywhere := sp.atoms[first].Namespace == ident.Any
		for i := first; i >= 0; i = s.root.next(i) {
			atom := sp.atoms[i]
			if atom.Namespace != ident.Any && within.Namespace != ident.Any && atom.Namespace != within.Namespace {
				if atom.Namespace > within.Namespace {
					return
				}
				i, _ = sp.index(ident.Scope{Namespace: within.Namespace, Name: ident.Any})
				continue
			}
			overlaps := within.Name == ident.Any || atom.Name == ident.Any || atom.Name == within.Name
			covered := namesEverywhere && atom.IsOne() && s.hasAtom(ident.Scope{Namespace: ident.Any, Name: atom.Name})
			if overlaps && !covered && !yield(atom) {
				return
			}
			if atom.Name == ident.Any {
				i = sp.ends[i]
			} else {
				i++
			}
		}
	}
}
