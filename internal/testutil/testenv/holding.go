package testenv

import (
	"runtime"
	"testing"
)

// Holding is a benchmark that times a garbage collection while something is alive, and reports the memory that it holds on to.
func Holding(create func() any) func(*testing.B) {
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapInuse) / (1 << 20)
	}
	return func(b *testing.B) {
		b.Helper()
		create() // It fills the caches, which are not its to answer for.
		before := inUse()
		held := create()
		for b.Loop() {
			runtime.GC()
		}
		b.ReportMetric(inUse()-before, "MiB")
		runtime.KeepAlive(held)
	}
}
