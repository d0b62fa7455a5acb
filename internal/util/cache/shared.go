package cache

import "sync"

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
