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
	for live := range int64(4 * budget) {
		for overhead := range int64(budget / 2) {
			limit := heapUse{live: live, overhead: overhead}.limit(budget, math.MaxInt64)
			inContainer := heapUse{live: live, overhead: overhead}.limit(budget, budget/2)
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

func TestTheRoomForGarbageFollowsTheData(t *testing.T) {
	for mebibytes, want := range map[int64]int{0: 500, 10: 200, 30: 66, 48: 100, 144: 300} {
		if got := (heapUse{live: mebibytes << 20}).garbagePercent(); got != want {
			t.Errorf("%d MiB of data may have %d%% of garbage, want %d%%", mebibytes, got, want)
		}
	}
}

// BenchmarkLimitHeap makes garbage beside data that is twice the budget. With no limit the heap is large, and with a
// fixed one the work is slow.
func BenchmarkLimitHeap(b *testing.B) {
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
	b.Run("following", under(func(ctx context.Context) { limitHeap(ctx, budget, math.MaxInt64) }))
}
