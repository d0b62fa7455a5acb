package slab_test

import (
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"secret-audit/internal/testutil/testenv"
	"secret-audit/internal/util/slab"
)

func TestAListKeepsItsOrderAndItsPointers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var list slab.List[int]
		var pointers []*int
		var want []int
		for i := range rapid.IntRange(0, 5000).Draw(t, "count") {
			pointers = append(pointers, list.Add(0))
			want = append(want, i)
		}
		for i, p := range pointers {
			*p = i
		}
		if !slices.Equal(slices.Collect(list.All), pointers) || !slices.Equal(list.Take(), want) || list.Slice() != nil {
			t.Fatal("they differ")
		}
	})
}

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

func BenchmarkList(b *testing.B) {
	type item [36]string
	const count = 50_000
	b.Run("chunks", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var list slab.List[item]
			for range count {
				list.Add(item{})
			}
			list.Take()
		}
	})
	b.Run("append", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var list []item
			for range count {
				list = append(list, item{})
			}
			runtime.KeepAlive(list)
		}
	})
}

// BenchmarkSlab keeps one small thing for each two that it throws away, as the graph's builder does.
func BenchmarkSlab(b *testing.B) {
	type item [6]*byte
	among := func(add func(item) *item) func(*testing.B) {
		return testenv.Holding(func() any {
			kept, garbage := make([]*item, 200_000), make([]*item, 0, 400_000)
			for i := range kept {
				kept[i] = add(item{})
				garbage = append(garbage, new(item), new(item))
			}
			runtime.KeepAlive(garbage)
			return kept
		})
	}
	b.Run("slab", among(new(slab.Slab[item]).Add))
	b.Run("each", among(func(one item) *item { return &one }))
}
