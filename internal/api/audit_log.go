package api

import (
	"time"

	"secret-audit/internal/api/ident"
)

// LogCoverage says what the audit logs behind an answer can show. What they do not show may have happened outside their span.
type LogCoverage struct {
	// From and To are the times of the first and the last event. They are absent when there is none.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// Since and Until are what the flags of those names asked for.
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Holes are the stretches of the span, longer than a quarter of an hour, that have no event.
	Holes []Span `json:"holes"`
	Files int    `json:"files"`
	// Events counts the events in the span, with every stage and every repeat.
	Events int `json:"events"`
	// Requests counts the requests that bear on Secrets, each once.
	Requests int `json:"requests"`
	// Unanswered counts further such requests, whose outcome is not in the logs.
	Unanswered int `json:"unanswered"`
	// ShowsSecretReads is false when the logs hold no get or list of any Secret, so that they cannot be taken to record them.
	ShowsSecretReads bool `json:"showsSecretReads"`
	// Cut counts the events that are cut short or damaged, and Other the lines and records that are no audit events.
	Cut   Lines `json:"cut"`
	Other Lines `json:"other"`
	// Partial names the files that say that they hold only a part of what was asked for.
	Partial []string `json:"partial,omitempty"`
	// Clusters is set when the logs name more than one.
	Clusters []string `json:"clusters,omitempty"`
	// Approximate is set when the logs passed a limit of memory, so that counts may be too high, and names or who is behind a token may be missing.
	Approximate bool `json:"approximate,omitzero"`
}

// LongestSilence is the longest time without an event that is no hole. Controllers renew their watches every five to
// ten minutes, so even a log of Secrets alone is never silent for longer.
const LongestSilence = 15 * time.Minute

// LogTime is a moment of an audit log, to the second, in the form that --since takes.
func LogTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// Span is a stretch of time.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Lines counts lines of a kind, and gives the place of the first.
type Lines struct {
	// Count is how many there are, and First the place of the first.
	Count int            `json:"count"`
	First ident.Location `json:"first,omitzero"`
}

// Add counts one more line.
func (l *Lines) Add(at ident.Location) {
	if l.Count == 0 {
		l.First = at
	}
	l.Count++
}
