package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// Limits bounds one job. Time is that of the processor, so that a busy machine makes no gaps.
type Limits struct {
	Memory int64
	Time   time.Duration
}

const (
	defaultMemory = 1 << 30
	defaultTime   = 10 * time.Second
	timePerMiB    = 30 * time.Second
	// Kustomize's work also grows with the square of the number of objects: 2,000 small ones take it 16 s. This allows three times that.
	timePerPair = 12 * time.Microsecond
	// Padding must not buy time without end.
	longestTime = 5 * time.Minute
	// A stack doubles as it grows, and the old one counts until it is collected.
	largestStack = defaultMemory / 4
)

// A child tells by its exit code which limit it has passed. Go's runtime exits with 2 for a panic or a full stack.
const (
	exitTime   = 3
	exitMemory = 4
)

func (l Limits) orDefaults() Limits {
	return Limits{Memory: cmp.Or(l.Memory, defaultMemory), Time: cmp.Or(l.Time, defaultTime)}
}

func (l Limits) explain(exitCode int) error {
	switch exitCode {
	case exitTime:
		return fmt.Errorf("rendering it passes the limit of %v, plus an allowance for the size of its files", l.Time)
	case exitMemory:
		return fmt.Errorf("rendering it passes the limit of %d MiB of memory", l.Memory>>20)
	}
	return errors.New("rendering it crashes, or passes the limit of its stack or of the machine's memory")
}

// poll checks often until it is stopped or the check is true, which stop then reports.
func poll(check func() bool) (stop func() bool) {
	done, result := make(chan struct{}), make(chan bool, 1)
	go func() {
		ticker := time.NewTicker(20 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				result <- false
				return
			case <-ticker.C:
			}
			if check() {
				result <- true
				return
			}
		}
	}()
	return func() bool {
		close(done)
		return <-result
	}
}

// volume counts what a job has read.
type volume struct{ bytes, objects atomic.Int64 }

func (v *volume) add(file []byte) {
	v.bytes.Add(int64(len(file)))
	v.objects.Add(int64(bytes.Count(file, []byte("apiVersion"))))
}

func (v *volume) allowance() time.Duration {
	const mostObjects = 100_000 // More would overflow, and these reach longestTime.
	objects := time.Duration(min(v.objects.Load(), mostObjects))
	return timePerMiB/1024*time.Duration(v.bytes.Load()>>10) + timePerPair*objects*objects
}

// watch ends this process once it passes a limit.
func (l Limits) watch(read *volume) (stop func() bool) {
	// The collector works harder near the limit, so that garbage alone does not reach it.
	debug.SetMemoryLimit(l.Memory / 4 * 3)
	began := processorTime()
	return poll(func() bool {
		allowed := min(l.Time+read.allowance(), longestTime)
		switch {
		case memoryInUse() > l.Memory:
			os.Exit(exitMemory)
		case processorTime()-began > allowed:
			os.Exit(exitTime)
		}
		return false
	})
}

// watchFromOutside backs up watch where there is a /proc. While the collector waits for one huge copy
// to end, nothing else in the child runs, and `repeat 5000000000 "a"` could fill gigabytes.
func (l Limits) watchFromOutside(child *os.Process) (stop func() bool) {
	return poll(func() bool {
		var total, resident, shared int64
		pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", child.Pid)) // Without it, all three stay 0.
		_, _ = fmt.Sscan(string(pages), &total, &resident, &shared)
		return (resident-shared)*int64(os.Getpagesize()) > l.Memory && child.Kill() == nil
	})
}

func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64()) //nolint:gosec // No process has 2⁶³ bytes.
}
