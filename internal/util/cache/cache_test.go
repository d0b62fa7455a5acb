package cache_test

import (
	"math/rand/v2"
	"strconv"
	"sync"
	"testing"

	"secret-audit/internal/util/cache"
)

func TestWorkIsDoneOnceForARunOfEqualInputs(t *testing.T) {
	var results cache.Results[string, int]
	done := 0
	for _, input := range []string{"a", "a", "a", "b", "b"} {
		results.Of(input, func() int {
			done++
			return done
		})
	}
	if done != 2 {
		t.Errorf("the work was done %d times, want 2", done)
	}
}

// There are more inputs than slots, so they push each other out.
func TestAnInputNeverGetsTheResultOfAnother(t *testing.T) {
	var results cache.Results[int, string]
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The test must be repeatable.
			for range 10_000 {
				input := random.IntN(1000)
				want := strconv.Itoa(input)
				if got := results.Of(input, func() string { return want }); got != want {
					t.Errorf("%d gave the result of %s", input, got)
					return
				}
			}
		})
	}
	workers.Wait()
}
