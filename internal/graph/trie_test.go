package graph

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"secret-audit/internal/api/ident"
)

// drawn is a set in both forms.
type drawn struct {
	root  *node
	atoms map[int]bool
}

// drawSet joins a few runs, so that there are full, sparse and empty parts.
func drawSet(t *rapid.T, sp *space) drawn {
	set := drawn{atoms: map[int]bool{}}
	for range rapid.IntRange(0, 3).Draw(t, "runs") {
		from := rapid.IntRange(0, len(sp.atoms)-1).Draw(t, "from")
		to := min(len(sp.atoms), from+rapid.SampledFrom([]int{1, 3, 64, 130, 2000}).Draw(t, "length"))
		set.root = sp.combine(union, set.root, sp.run(from, to, sp.root()))
		for i := from; i < to; i++ {
			set.atoms[i] = true
		}
	}
	return set
}

func TestTheTrieAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		atoms := make([]ident.Scope, rapid.SampledFrom([]int{1, 64, 65, 300, 1024, 1100}).Draw(t, "atoms"))
		for i := range atoms {
			atoms[i] = ident.Scope{Namespace: "a", Name: fmt.Sprintf("%04d", i)}
		}
		sp := newSpace(atoms)
		a, b := drawSet(t, sp), drawSet(t, sp)
		loose := slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, len(atoms)-1), 0, 4).Draw(t, "loose")))
		check := func(name string, n *node, has func(i int) bool) {
			want, got := map[int]bool{}, map[int]bool{}
			for i := range atoms {
				if has(i) {
					want[i] = true
				}
			}
			for i := n.next(0); i >= 0; i = n.next(i + 1) {
				got[i] = true
			}
			if !maps.Equal(want, got) || n.atoms() != len(want) || (n == nil) != (len(want) == 0) {
				t.Fatalf("the %s has %d atoms and counts %d, want %d", name, len(got), n.atoms(), len(want))
			}
		}
		check("union", sp.combine(union, a.root, b.root), func(i int) bool { return a.atoms[i] || b.atoms[i] })
		check("difference", sp.combine(difference, a.root, b.root), func(i int) bool { return a.atoms[i] && !b.atoms[i] })
		both := sp.combine(intersection, a.root, b.root)
		check("intersection", both, func(i int) bool { return a.atoms[i] && b.atoms[i] })
		check("merge", sp.merge(appendSet(appendSet(nil, a.root), b.root), loose), func(i int) bool { return a.atoms[i] || b.atoms[i] || slices.Contains(loose, i) })
		if overlap(a.root, b.root) != (both != nil) {
			t.Fatal("overlap differs from the intersection")
		}
	})
}
