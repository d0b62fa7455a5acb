package graph

import (
	"math/bits"
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
)

// space numbers the atoms that sets are made of. An atom is one known Secret, or
// is written with a wildcard and stands for the Secrets under it that nothing names.
// They are sorted, so a namespace is a run of atoms that starts with its wildcard.
type space struct {
	atoms []ident.Scope
	// held marks the Secrets that the input holds, and whole the namespaces' wildcards.
	held, whole []uint64
	height      int
	full        *node
}

const wordSize = 64

func newSpace(known []ident.Scope, inventories ...*inventory.Inventory) *space {
	atoms := slices.Clone(known)
	for _, scope := range known {
		atoms = append(atoms, ident.Scope{Namespace: scope.Namespace, Name: ident.Any})
	}
	slices.SortFunc(atoms, ident.Scope.Compare)
	sp := &space{atoms: slices.Clone(slices.Compact(atoms))}
	words := (len(sp.atoms) + wordSize - 1) / wordSize
	sp.held, sp.whole, sp.height = make([]uint64, words), make([]uint64, words), bits.Len(uint(words-1))
	for i, atom := range sp.atoms {
		if atom.Name == ident.Any && atom.Namespace != ident.Any {
			sp.whole[i/wordSize] |= 1 << (i % wordSize)
		}
	}
	for _, inv := range inventories {
		for _, secret := range inv.Secrets {
			i, _ := sp.index(ident.Scope{Namespace: secret.ID.Namespace, Name: secret.ID.Name})
			sp.held[i/wordSize] |= 1 << (i % wordSize)
		}
	}
	sp.full = sp.run(0, len(sp.atoms), sp.root())
	return sp
}

func (sp *space) index(scope ident.Scope) (int, bool) {
	return slices.BinarySearchFunc(sp.atoms, scope, ident.Scope.Compare)
}

// end is the index after the last atom of the namespace that atom i is in.
func (sp *space) end(i int) int {
	n, _ := slices.BinarySearchFunc(sp.atoms[i:], sp.atoms[i].Namespace, func(atom ident.Scope, namespace string) int {
		if atom.Namespace == namespace {
			return -1
		}
		return 1
	})
	return i + n
}

// of is the atoms of a scope.
func (sp *space) of(scope ident.Scope) *node {
	i, known := sp.index(scope)
	switch {
	case scope == ident.Everything:
		return sp.full
	case !known:
		return nil
	case scope.Name == ident.Any:
		return sp.run(i, sp.end(i), sp.root())
	case scope.Namespace != ident.Any:
		return sp.run(i, i+1, sp.root())
	}
	return sp.filter(scope.Covers, sp.root())
}

// node is a set of atoms, as a binary trie of words. Nodes never change, so the sets
// along a long chain share all but a few of them. The empty set is nil.
type node struct {
	kids [2]*node
	// word is a leaf's atoms. A branch keeps its count of atoms there, so that a node fits in 32 bytes.
	word         uint64
	held, wholes int32
}

func (n *node) atoms() int {
	switch {
	case n == nil:
		return 0
	case n.kids == [2]*node{}:
		return bits.OnesCount64(n.word)
	}
	return int(n.word) //nolint:gosec // It is a count.
}

// slot is a position in the trie: it spans 2^height words from the first.
type slot struct{ first, height int }

func (sp *space) root() slot { return slot{height: sp.height} }

func (s slot) kid(i int) slot { return slot{first: s.first + i<<(s.height-1), height: s.height - 1} }

func (s slot) span() (from, to int) { return s.first * wordSize, (s.first + 1<<s.height) * wordSize }

func (sp *space) leaf(word uint64, at slot) *node {
	if word == 0 {
		return nil
	}
	count := func(w uint64) int32 { return int32(bits.OnesCount64(w)) } //nolint:gosec // At most 64.
	return &node{word: word, held: count(word & sp.held[at.first]), wholes: count(word & sp.whole[at.first])}
}

func branch(kids [2]*node) *node {
	if kids == [2]*node{} {
		return nil
	}
	n := &node{kids: kids}
	for _, kid := range kids {
		if kid != nil {
			n.word += uint64(kid.atoms()) //nolint:gosec // It is a count.
			n.held += kid.held
			n.wholes += kid.wholes
		}
	}
	return n
}

func (sp *space) run(from, to int, at slot) *node {
	low, high := at.span()
	from = max(from, low)
	to = min(to, high)
	switch {
	case from >= to:
		return nil
	case at.height == 0:
		return sp.leaf(^uint64(0)>>(wordSize-(to-from))<<(from-low), at)
	}
	return branch([2]*node{sp.run(from, to, at.kid(0)), sp.run(from, to, at.kid(1))})
}

// merge is the union of some sets, none of them empty, and of some sorted atoms. It works in the spare capacity of sets.
// Taking them two at a time would leave dead nodes among the live ones, and so double what the heap needs for them.
//
// It walks down all the tries at once, and gives each half the sets and atoms that fall in it. A half with one set, or
// with a full one, is that set's node as it is, and so is a result that equals one of the sets. With words of four atoms:
//
//	sets   A = [1100 0000]   B = [0000 0110]   atoms = {6}
//	left   only A has any, so A's leaf is shared
//	right  B's leaf already has atom 6, so it is shared too: the union costs one new branch
func (sp *space) merge(sets []*node, atoms []int, at slot) *node {
	if len(sets)+len(atoms) == 0 {
		return nil
	}
	var whole node
	for _, n := range sets {
		if len(sets)+len(atoms) == 1 || sp.isFull(n, at) {
			return n
		}
		if at.height == 0 {
			whole.word |= n.word
		}
	}
	if at.height == 0 {
		for _, atom := range atoms {
			whole.word |= 1 << (atom % wordSize)
		}
		if i := slices.IndexFunc(sets, func(n *node) bool { return n.word == whole.word }); i >= 0 {
			return sets[i]
		}
		return sp.leaf(whole.word, at)
	}
	middle, _ := at.kid(1).span()
	split, _ := slices.BinarySearch(atoms, middle)
	for i, half := range [2][]int{atoms[:split], atoms[split:]} {
		below := sets[len(sets):]
		for _, n := range sets {
			below = appendSet(below, n.kids[i])
		}
		whole.kids[i] = sp.merge(below, half, at.kid(i))
	}
	if i := slices.IndexFunc(sets, func(n *node) bool { return n.kids == whole.kids }); i >= 0 {
		return sets[i]
	}
	return branch(whole.kids)
}

func appendSet(sets []*node, n *node) []*node {
	if n == nil || len(sets) > 0 && sets[len(sets)-1] == n {
		return sets
	}
	return append(sets, n)
}

func (sp *space) filter(keep func(ident.Scope) bool, at slot) *node {
	if at.height > 0 {
		return branch([2]*node{sp.filter(keep, at.kid(0)), sp.filter(keep, at.kid(1))})
	}
	var word uint64
	low, high := at.span()
	for i := low; i < min(high, len(sp.atoms)); i++ {
		if keep(sp.atoms[i]) {
			word |= 1 << (i - low)
		}
	}
	return sp.leaf(word, at)
}

func (sp *space) isFull(n *node, at slot) bool {
	low, high := at.span()
	return n != nil && n.atoms() == min(high, len(sp.atoms))-low
}

type operation uint8

const (
	union operation = iota
	intersection
	difference
)

// settled gives the result of an operation where it needs no look inside the operands.
func (sp *space) settled(op operation, a, b *node, at slot) (*node, bool) {
	aFull, bFull := sp.isFull(a, at), sp.isFull(b, at)
	switch {
	case op == union && (a == nil || bFull), op == intersection && (b == nil || aFull):
		return b, true
	case op == difference && (a == b || bFull):
		return nil, true
	case a == nil, b == nil, a == b, op == union && aFull, op == intersection && bFull:
		return a, true
	}
	return nil, false
}

func (sp *space) combine(op operation, a, b *node, at slot) *node {
	if n, ok := sp.settled(op, a, b, at); ok {
		return n
	}
	if at.height == 0 {
		switch word := [...]uint64{union: a.word | b.word, intersection: a.word & b.word, difference: a.word &^ b.word}[op]; word {
		case a.word:
			return a
		case b.word:
			return b
		default:
			return sp.leaf(word, at)
		}
	}
	switch kids := [2]*node{sp.combine(op, a.kids[0], b.kids[0], at.kid(0)), sp.combine(op, a.kids[1], b.kids[1], at.kid(1))}; kids {
	case a.kids:
		return a
	case b.kids:
		return b
	default:
		return branch(kids)
	}
}

// next is the first atom of n at or after from, or -1.
func next(n *node, from int, at slot) int {
	low, high := at.span()
	switch {
	case n == nil || from >= high:
		return -1
	case at.height == 0:
		if word := n.word >> max(0, from-low); word != 0 {
			return max(from, low) + bits.TrailingZeros64(word)
		}
		return -1
	}
	if i := next(n.kids[0], from, at.kid(0)); i >= 0 {
		return i
	}
	return next(n.kids[1], from, at.kid(1))
}
