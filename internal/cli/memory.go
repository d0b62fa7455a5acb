package cli

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// heapBudget keeps the process within 400 MiB, since the program's own pages come on top.
const heapBudget = 335 << 20

// heapCeiling is what a container leaves for the heap. Outside one, it is no bound.
func heapCeiling() int64 {
	const ownPages = 64 << 20
	limit, err := memlimit.FromCgroup()
	if err != nil {
		return math.MaxInt64
	}
	return int64(min(limit, math.MaxInt64)) - ownPages
}

// heapLimit has the garbage collector keep to a budget for as long as the data allows. A fixed limit would make a larger
// heap collect without pause, so after each collection the limit follows the data. See BenchmarkHeapLimit.
type heapLimit struct {
	budget  int64
	ceiling int64
	// crowded counts the latest collections in a row that left less than an eighth of the budget free.
	crowded int
}

// patience is how many crowded collections the budget is worth. A short peak passes in fewer, and data that goes on growing does not.
const patience = 6

// follow sets the runtime's limit now, and again after each collection.
func (l heapLimit) follow(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	use := measureHeap()
	debug.SetGCPercent(use.garbagePercent())
	debug.SetMemoryLimit(l.after(use))
	// The next collection finds this pointer unused, and so calls again.
	runtime.AddCleanup(new(*byte), func(l heapLimit) { l.follow(ctx) }, l)
}

// after gives the limit that follows a collection. It leaves a sixteenth of the budget for garbage at the least, and no more than
// that above a container's ceiling. Data that has outgrown the budget gets three fifths of its own size.
func (l *heapLimit) after(use heapUse) int64 {
	needed := use.live + use.overhead
	l.crowded++
	if needed <= l.budget*7/8 {
		l.crowded = 0
	}
	wanted := l.budget
	if l.crowded > patience {
		wanted = needed + use.live*3/5
	}
	return max(needed+l.budget/16, min(wanted, l.ceiling))
}

// heapUse is what the runtime's limit counts, apart from garbage.
type heapUse struct {
	live int64
	// overhead is the stacks, the runtime's own tables and the gaps between live objects.
	overhead int64
}

// measureHeap takes one reading of all its figures, since the program goes on allocating meanwhile.
func measureHeap() heapUse {
	const (
		live = iota
		total
		released
		free
		objects
	)
	samples := []metrics.Sample{
		live:     {Name: "/gc/heap/live:bytes"},
		total:    {Name: "/memory/classes/total:bytes"},
		released: {Name: "/memory/classes/heap/released:bytes"},
		free:     {Name: "/memory/classes/heap/free:bytes"},
		objects:  {Name: "/memory/classes/heap/objects:bytes"},
	}
	metrics.Read(samples)
	size := func(i int) int64 { return int64(samples[i].Value.Uint64()) } //nolint:gosec // No heap has 2⁶³ bytes.
	return heapUse{live: size(live), overhead: size(total) - size(released) - size(free) - size(objects)}
}

// garbagePercent is how much garbage may lie beside the data, within the limit. A collection of little data is quick, so
// a small run collects often and stays small, and a large one soon uses all its budget.
func (h heapUse) garbagePercent() int {
	const (
		leastRoom = 20 << 20
		// This much data gets as much room again, which is what Go gives to any.
		evenData = 48 << 20
		// Go reckons the first collection from this size.
		leastData = 4 << 20
	)
	data := max(h.live, leastData)
	return int(max(100*leastRoom/data, 100*data/evenData))
}
