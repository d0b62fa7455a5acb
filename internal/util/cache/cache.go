// Package cache remembers the last few results of some work, since a cluster repeats itself: the pods of a workload
// come together, and have the same labels and texts.
package cache

import (
	"hash/maphash"
	"sync/atomic"
)

// Results is empty as its zero value, and is safe for concurrent use. It keeps no input, only its hash.
type Results[Input comparable, Result any] struct {
	slots [256]atomic.Pointer[entry[Result]]
}

type entry[Result any] struct {
	hash   uint64
	result Result
}

// The seed is new in each run, so nobody can write two inputs that share a hash.
var seed = maphash.MakeSeed()

// Of does the work unless it knows the result for that input. Nobody may change a result.
func (r *Results[Input, Result]) Of(input Input, work func() Result) Result {
	hash := maphash.Comparable(seed, input)
	slot := &r.slots[hash%uint64(len(r.slots))]
	known := slot.Load()
	if known == nil || known.hash != hash {
		known = &entry[Result]{hash: hash, result: work()}
		slot.Store(known)
	}
	return known.result
}
