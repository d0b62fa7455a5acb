package leaks

import "sync/atomic"

// recent remembers the last few results of some work, each by the hash of its input. It is safe for concurrent use.
type recent[T any] struct {
	slots [2048]atomic.Pointer[recollection[T]]
}

type recollection[T any] struct {
	hash   uint64
	result T
}

// get does the work unless it knows the result, which nobody may change.
func (r *recent[T]) get(hash uint64, work func() T) T {
	slot := &r.slots[hash%uint64(len(r.slots))]
	known := slot.Load()
	if known == nil || known.hash != hash {
		known = &recollection[T]{hash: hash, result: work()}
		slot.Store(known)
	}
	return known.result
}
