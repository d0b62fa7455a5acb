package graph

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

// space numbers the atoms that sets are made of. An atom is one known Secret, or
// is written with a wildcard and stands for the Secrets under it that nothing names.
// They are sorted, so a namespace is a run of atoms that starts with its wildcard.
type space struct {
	atoms []ident.Scope
	// ends has, for each atom, the index after the last atom of its namespace.
	ends []int
	// held marks the Secrets that the input holds, and whole the namespaces' wildcards.
	held, whole []uint64
	full        *node
}

const wordSize = 64

// elsewhere is the atom for all Secrets that Options.OnlyAsked leaves out. No namespace has its name, which sorts last.
var elsewhere = ident.EveryIn("~")

// atomsOf sorts some scopes, and adds the wildcards of their namespaces.
func atomsOf(known []ident.Scope) []ident.Scope {
	slices.SortFunc(known, ident.Scope.Compare)
	known = slices.Compact(known)
	atoms := make([]ident.Scope, 0, len(known))
	for i, scope := range known {
		if scope.Name != ident.Any && (i == 0 || known[i-1].Namespace != scope.Namespace) {
			atoms = append(atoms, ident.Scope{Namespace: scope.Namespace, Name: ident.Any})
		}
		atoms = append(atoms, scope)
	}
	return atoms
}

func newSpace(atoms []ident.Scope, inventories ...*inventory.Inventory) *space {
	sp := &space{atoms: atoms, ends: make([]int, len(atoms))}
	words := (len(sp.atoms) + wordSize - 1) / wordSize
	sp.held = make([]uint64, words)
	sp.whole = make([]uint64, words)
	for i, atom := range slices.Backward(sp.atoms) {
		sp.ends[i] = i + 1
		if i+1 < len(atoms) && atoms[i+1].Namespace == atom.Namespace {
			sp.ends[i] = sp.ends[i+1]
		}
		if atom.Name == ident.Any && atom.Namespace != ident.Any {
			sp.whole[i/wordSize] |= 1 << (i % wordSize)
		}
	}
	for _, inv := range inventories {
		for s := range inv.Secrets {
			if i, known := sp.index(inv.Secrets[s].Scope()); known {
				sp.held[i/wordSize] |= 1 << (i % wordSize)
			}
		}
	}
	sp.full = sp.run(0, len(sp.atoms), sp.root())
	return sp
}

func (sp *space) index(scope ident.Scope) (int, bool) {
	if scope == ident.Everything {
		return 0, true
	}
	return slices.BinarySearchFunc(sp.atoms, scope, ident.Scope.Compare)
}

// standIn is the scope itself, or elsewhere in a space that leaves it out.
func (sp *space) standIn(scope ident.Scope) ident.Scope {
	if sp.atoms[len(sp.atoms)-1] != elsewhere {
		return scope
	}
	if _, known := sp.index(scope); !known {
		return elsewhere
	}
	return scope
}

// of is the atoms of a scope.
func (sp *space) of(scope ident.Scope) *node {
	if scope == ident.Everything {
		return sp.full
	}
	i, known := sp.index(scope)
	switch {
	case !known:
		return nil
	case scope.Name == ident.Any:
		return sp.run(i, sp.ends[i], sp.root())
	case scope.Namespace != ident.Any:
		return sp.run(i, i+1, sp.root())
	}
	return sp.filter(scope.Covers, sp.root())
}
