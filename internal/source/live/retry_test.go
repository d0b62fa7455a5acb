package live

import (
	"fmt"
	"testing"
	"time"
)

func TestRetry(t *testing.T) {
	for _, c := range []struct {
		err      error
		attempts int
	}{
		{errStalled, 2},
		{errCut, mostAttempts},
		{&statusError{code: 401}, 2},
		{&statusError{code: 403}, 1},
		{&statusError{code: 410, retryAfter: time.Second}, 1},
		{&statusError{code: 503}, mostAttempts},
		{&statusError{code: 429, retryAfter: time.Second}, 2 * mostAttempts},
	} {
		t.Run(fmt.Sprint(c.err), func(t *testing.T) {
			for attempt := 1; attempt <= c.attempts; attempt++ {
				if _, again := retry(c.err, attempt); again != (attempt < c.attempts) {
					t.Errorf("after attempt %d, again is %v", attempt, again)
				}
			}
		})
	}
}
