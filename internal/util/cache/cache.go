// Package cache remembers the results of some work: the last few in Results, and all in Map and Shared.
package cache

import (
	"hash/maphash"
	"sync"
	"sync/atomic"
)

// Results remembers the last few results, since a cluster repeats itself: the pods of a workload come together, and
// have the same labels and texts. It is empty as its zero value, and is safe for concurrent use. It keeps no input, only its hash.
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

// Map remembers every result of some work. It is empty as its zero value, and is not safe for concurrent use.
type Map[Key comparable, Result any] map[Key]Result

// Of does the work unless the map has the result for that key. The work may itself ask for other keys.
func (m *Map[Key, Result]) Of(key Key, work func() Result) Result {
	if result, known := (*m)[key]; known {
		return result
	}
	if *m == nil {
		*m = Map[Key, Result]{}
	}
	result := work()
	(*m)[key] = result
	return result
}

// Shared remembers every result of several kinds of work. It is empty as its zero value, and is safe for concurrent use.
type Shared struct{ results sync.Map }

// Once does the work unless s has the result for that key, or another goroutine is at it. A nil s remembers nothing.
// The key holds all that decides the result, and has a type of its own for each kind of work. Nobody may change a result.
func Once[Key comparable, Result any](s *Shared, key Key, work func() Result) Result {
	if s == nil {
		return work()
	}
	result, known := s.results.Load(key)
	if !known {
		result, _ = s.results.LoadOrStore(key, sync.OnceValue(work))
	}
	return result.(func() Result)() //nolint:forcetypeassert // A type of key has one type of result.
}
