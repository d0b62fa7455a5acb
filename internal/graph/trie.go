package graph

import (
	"cmp"
	"math/bits"
	"slices"

	"secret-audit/internal/api/ident"
)

// node is a set of atoms, as a binary trie of words. A branch has two kids, so the Secrets of one namespace are
// mostly one leaf. Nodes never change, so the sets along a long chain share all but a few of them. The empty set is nil.
type node struct {
	slot
	kids [2]*node
	// word is a leaf's atoms.
	word                uint64
	count, held, wholes int32
}

func (n *node) atoms() int {
	if n == nil {
		return 0
	}
	return int(n.count)
}

// slot is a position in the trie: it spans 2^height words from the first.
type slot struct {
	first  int32
	height uint8
}

func slotOf(atom int) slot { return slot{first: int32(atom / wordSize)} } //nolint:gosec // Memory ends long before 2³¹ words.

func (sp *space) root() slot { return slotOf(0).join(slotOf(len(sp.atoms) - 1)) }

func (s slot) kid(i int32) slot { return slot{first: s.first + i<<(s.height-1), height: s.height - 1} }

func (s slot) span() (from, to int) {
	return int(s.first) * wordSize, int(s.first+1<<s.height) * wordSize
}

// join is the smallest slot that holds both.
func (s slot) join(t slot) slot {
	height := max(s.height, t.height, uint8(bits.Len32(uint32(s.first^t.first)))) //nolint:gosec // Neither is negative, and the length is at most 32.
	return slot{first: s.first >> height << height, height: height}
}

// halves is what a set has in each half of a branch's slot, which holds all of it.
func (n *node) halves(at slot) (parts [2]*node) {
	if n.slot == at {
		return n.kids
	}
	parts[n.first>>(at.height-1)&1] = n
	return parts
}

func (sp *space) leaf(word uint64, at slot) *node {
	if word == 0 {
		return nil
	}
	count := func(w uint64) int32 { return int32(bits.OnesCount64(w)) } //nolint:gosec // At most 64.
	return &node{slot: at, word: word, count: count(word), held: count(word & sp.held[at.first]), wholes: count(word & sp.whole[at.first])}
}

func branch(kids [2]*node, at slot) *node {
	a, b := kids[0], kids[1]
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &node{slot: at, kids: kids, count: a.count + b.count, held: a.held + b.held, wholes: a.wholes + b.wholes}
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
	return branch([2]*node{sp.run(from, to, at.kid(0)), sp.run(from, to, at.kid(1))}, at)
}

func (sp *space) filter(keep func(ident.Scope) bool, at slot) *node {
	if at.height > 0 {
		return branch([2]*node{sp.filter(keep, at.kid(0)), sp.filter(keep, at.kid(1))}, at)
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

// fills reports whether a set has every atom of a slot that holds all of it.
func (sp *space) fills(n *node, at slot) bool {
	low, high := at.span()
	return n.atoms() == min(high, len(sp.atoms))-low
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
func (sp *space) merge(sets []*node, atoms []int) *node {
	if len(sets)+len(atoms) == 0 {
		return nil
	}
	whole := node{slot: enclosing(sets, atoms)}
	for _, n := range sets {
		if len(sets)+len(atoms) == 1 || sp.fills(n, whole.slot) {
			return n
		}
		whole.word |= n.word
	}
	if whole.height == 0 {
		for _, atom := range atoms {
			whole.word |= 1 << (atom % wordSize)
		}
		if i := slices.IndexFunc(sets, func(n *node) bool { return n.word == whole.word }); i >= 0 {
			return sets[i]
		}
		return sp.leaf(whole.word, whole.slot)
	}
	middle, _ := whole.kid(1).span()
	split, _ := slices.BinarySearch(atoms, middle)
	for i, half := range [2][]int{atoms[:split], atoms[split:]} {
		below := sets[len(sets):]
		for _, n := range sets {
			below = appendSet(below, n.halves(whole.slot)[i])
		}
		whole.kids[i] = sp.merge(below, half)
	}
	if i := slices.IndexFunc(sets, func(n *node) bool { return n.kids == whole.kids }); i >= 0 {
		return sets[i]
	}
	return branch(whole.kids, whole.slot)
}

// enclosing is the smallest slot that holds some sets and sorted atoms, of which there is at least one.
func enclosing(sets []*node, atoms []int) slot {
	var at slot
	if len(atoms) > 0 {
		at = slotOf(atoms[0]).join(slotOf(atoms[len(atoms)-1]))
	} else {
		at = sets[0].slot
	}
	for _, n := range sets {
		at = at.join(n.slot)
	}
	return at
}

func appendSet(sets []*node, n *node) []*node {
	if n == nil || len(sets) > 0 && sets[len(sets)-1] == n {
		return sets
	}
	return append(sets, n)
}

type operation uint8

const (
	union operation = iota
	intersection
	difference
)

// settled gives the result of an operation where it needs no look inside the operands.
func (sp *space) settled(op operation, a, b *node) (*node, bool) {
	var aCovers, bCovers bool
	if a != nil && b != nil {
		at := a.join(b.slot)
		aCovers = sp.fills(a, at)
		bCovers = sp.fills(b, at)
	}
	switch {
	case op == union && (a == nil || bCovers), op == intersection && (b == nil || aCovers):
		return b, true
	case op == difference && (a == b || bCovers):
		return nil, true
	case a == nil, b == nil, a == b, op == union && aCovers, op == intersection && bCovers:
		return a, true
	}
	return nil, false
}

func (sp *space) combine(op operation, a, b *node) *node {
	if n, ok := sp.settled(op, a, b); ok {
		return n
	}
	at := a.join(b.slot)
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
	ofA, ofB := a.halves(at), b.halves(at)
	switch kids := [2]*node{sp.combine(op, ofA[0], ofB[0]), sp.combine(op, ofA[1], ofB[1])}; kids {
	case ofA:
		return a
	case ofB:
		return b
	default:
		return branch(kids, at)
	}
}

// overlap reports whether two sets share an atom.
func overlap(a, b *node) bool {
	if a == nil || b == nil {
		return false
	}
	at := a.join(b.slot)
	if a == b || at.height == 0 {
		return a == b || a.word&b.word != 0
	}
	ofA, ofB := a.halves(at), b.halves(at)
	return overlap(ofA[0], ofB[0]) || overlap(ofA[1], ofB[1])
}

// next is the first atom of n at or after from, or -1.
func (n *node) next(from int) int {
	if n == nil {
		return -1
	}
	low, high := n.span()
	switch {
	case from >= high:
		return -1
	case n.height == 0:
		if word := n.word >> max(0, from-low); word != 0 {
			return max(from, low) + bits.TrailingZeros64(word)
		}
		return -1
	}
	if i := n.kids[0].next(from); i >= 0 {
		return i
	}
	return n.kids[1].next(from)
}
