package slab_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"secret-audit/internal/util/slab"
)

func TestCopiesInASlabDoNotTouchEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var slab slab.Slab[int]
		sizes := rapid.SliceOf(rapid.IntRange(0, 600)).Draw(t, "sizes")
		lists := make([][]int, len(sizes))
		for i, size := range sizes {
			lists[i] = slab.AddAll(slices.Repeat([]int{i}, size))
		}
		for i := range lists {
			lists[i] = append(lists[i], i)
		}
		for i, size := range sizes {
			if !slices.Equal(lists[i], slices.Repeat([]int{i}, size+1)) {
				t.Fatalf("item %d has changed", i)
			}
		}
	})
}
