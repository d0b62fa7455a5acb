package cli

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapBudget keeps the process within 400 MiB, since the program's own pages come on top.
const heapBudget = 325 << 20

// limitHeap has the garbage collector keep to a budget for as long as the data allows. A fixed limit would make a larger
// heap collect without pause, so after each collection the limit follows the data. See BenchmarkLimitHeap.
func limitHeap(ctx context.Context, budget int64) {
	if ctx.Err() != nil {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(limitFor(int64(live[0].Value.Uint64()), budget)) //nolint:gosec // No heap has 2⁶³ bytes.
	// The next collection finds this pointer unused, and so calls again.
	runtime.AddCleanup(new(*byte), func(budget int64) { limitHeap(ctx, budget) }, budget)
}

// limitFor is the budget until the data is seven eighths of it. Each byte beyond that gets another for garbage.
func limitFor(live, budget int64) int64 { return budget + max(0, live-budget*7/8)*2 }
