package auditlog

import (
	"maps"
	"slices"
	"time"

	"secret-audit/internal/api"
)

// Window is the time that is asked about. Either end may be zero.
type Window struct{ Since, Until time.Time }

// holds is true of a watch or a shell that began before the window and ended after its start.
func (w Window) holds(e *Event) bool {
	return !e.Logged.Before(w.Since) && (w.Until.IsZero() || !e.began().After(w.Until))
}

// timeline has the first and last event of each stretch of api.LongestSilence, within which there can be no hole.
type timeline map[int64]api.Span

// add takes a long request at the time when it was logged: the end of a watch says nothing of the log when that began.
func (t timeline) add(e *Event, w Window) {
	at := e.began()
	if e.Logged.Sub(at) > time.Minute || at.Before(w.Since) {
		at = e.Logged
	}
	if !w.Until.IsZero() && at.After(w.Until) {
		at = w.Until
	}
	stretch := at.Unix() / int64(api.LongestSilence/time.Second)
	t[stretch] = widened(t[stretch], api.Span{From: at, To: at})
}

func widened(s, by api.Span) api.Span {
	if s.From.IsZero() || by.From.Before(s.From) {
		s.From = by.From
	}
	if by.To.After(s.To) {
		s.To = by.To
	}
	return s
}

func (t timeline) describe(c *api.LogCoverage) {
	for i, stretch := range slices.Sorted(maps.Keys(t)) {
		s := t[stretch]
		if i == 0 {
			c.From = s.From
		} else if s.From.Sub(c.To) > api.LongestSilence {
			c.Holes = append(c.Holes, api.Span{From: c.To, To: s.From})
		}
		c.To = s.To
	}
}
