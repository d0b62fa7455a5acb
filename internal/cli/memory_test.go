package cli

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func TestTheHeapsLimitAlwaysLeavesRoomForGarbage(t *testing.T) {
	const budget = 320
	for overhead := range int64(budget / 2) {
		free := heapLimit{budget: budget, ceiling: math.MaxInt64}
		contained := heapLimit{budget: budget, ceiling: budget / 2}
		for live := range int64(4 * budget) {
			use := heapUse{live: live, overhead: overhead}
			limit, inContainer := free.after(use), contained.after(use)
			if want := max(budget/2, live+overhead+budget/16); inContainer != want {
				t.Fatalf("%d live and %d of overhead have a limit of %d in a container, want %d", live, overhead, inContainer, want)
			}
			if room := limit - live - overhead; room < budget/16 {
				t.Fatalf("%d live and %d of overhead leave a room of %d", live, overhead, room)
			}
			if live+overhead <= budget*7/8 && limit != budget {
				t.Fatalf("%d live and %d of overhead fit the budget, yet the limit is %d", live, overhead, limit)
			}
		}
	}
}

func TestTheBudgetOutlastsAPeakButNotGrowth(t *testing.T) {
	const budget = 320
	little, much := heapUse{live: 100}, heapUse{live: 300}
	limit := heapLimit{budget: budget, ceiling: math.MaxInt64}
	for range 2 {
		for i := range patience {
			if got := limit.after(much); got != budget {
				t.Fatalf("crowded collection %d gives a limit of %d", i+1, got)
			}
		}
		if got := limit.after(much); got != 480 {
			t.Fatalf("data that stays large has a limit of %d", got)
		}
		if got := limit.after(little); got != budget {
			t.Fatalf("data that fits again has a limit of %d", got)
		}
	}
}

func TestTheRoomForGarbageFollowsTheData(t *testing.T) {
	for mebibytes, want := range map[int64]int{0: 500, 10: 200, 30: 66, 48: 100, 144: 300} {
		if got := (heapUse{live: mebibytes << 20}).garbagePercent(); got != want {
			t.Errorf("%d MiB of data may have %d%% of garbage, want %d%%", mebibytes, got, want)
		}
	}
}

// BenchmarkHeapLimit makes garbage beside data that is twice the budget. With no limit the heap is large, and with a
// fixed one the work is slow.
func BenchmarkHeapLimit(b *testing.B) {
	const budget = 64 << 20
	type item [32]*byte
	data := make([]*item, 2*budget/256)
	for i := range data {
		data[i] = new(item)
	}
	under := func(limit func(context.Context)) func(*testing.B) {
		return func(b *testing.B) {
			b.Helper()
			debug.SetGCPercent(100)
			debug.SetMemoryLimit(math.MaxInt64)
			runtime.GC()
			limit(b.Context())
			heap, peak := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
			for b.Loop() {
				for i := range data {
					data[i] = new(item)
					if i%4096 == 0 {
						metrics.Read(heap)
						peak = max(peak, heap[0].Value.Uint64())
					}
				}
			}
			b.ReportMetric(float64(peak>>20), "peak-MiB")
		}
	}
	b.Run("none", under(func(context.Context) {}))
	b.Run("fixed", under(func(context.Context) { debug.SetMemoryLimit(budget) }))
	b.Run("following", under(heapLimit{budget: budget, ceiling: math.MaxInt64}.follow))
}
