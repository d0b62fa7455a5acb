package cache_test

import (
	"testing"

	"secret-audit/internal/util/cache"
)

func TestMapWorksOnceForEachKey(t *testing.T) {
	var known cache.Map[int, int]
	calls := 0
	var fibonacci func(int) int
	fibonacci = func(n int) int {
		return known.Of(n, func() int {
			calls++
			if n < 2 {
				return n // The result for 0 is the zero value, which is remembered too.
			}
			return fibonacci(n-1) + fibonacci(n-2)
		})
	}
	if got := fibonacci(10) + fibonacci(0); got != 55 || calls != 11 {
		t.Errorf("got %d after %d calls, want 55 after 11", got, calls)
	}
}
