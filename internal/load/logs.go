package load

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"time"

	"secret-audit/internal/auditlog"
	"secret-audit/internal/auditlog/logfile"
)

// Logs chooses audit logs, and the span of them that counts.
type Logs struct {
	Paths        []string
	Since, Until string
}

// readLogs gives nil where the request names no log.
func (r *Request) readLogs(ctx context.Context) (*auditlog.Log, error) {
	if len(r.Logs.Paths) == 0 {
		return nil, nil
	}
	window, err := r.Logs.window(r.Now())
	if err != nil {
		return nil, err
	}
	return logfile.Read(ctx, logfile.Input{
		Paths:    r.Logs.Paths,
		Abs:      r.Dir.Abs,
		Stdin:    r.Files.Stdin,
		Window:   window,
		Progress: r.Progress.LogBytes,
	})
}

func (l *Logs) window(now time.Time) (auditlog.Window, error) {
	const (
		forms    = "must be a time such as 2026-03-02T09:00:00Z, a date such as 2026-03-02, or a span such as 30d or 12h"
		endOfDay = 24*time.Hour - time.Nanosecond
	)
	since, ok := ParseMoment(l.Since, now, 0)
	if !ok {
		return auditlog.Window{}, errors.New("--since " + forms)
	}
	until, ok := ParseMoment(l.Until, now, endOfDay)
	if !ok {
		return auditlog.Window{}, errors.New("--until " + forms)
	}
	if !until.IsZero() && until.Before(since) {
		return auditlog.Window{}, errors.New("--until is before --since")
	}
	return auditlog.Window{Since: since, Until: until}, nil
}

var spanOfDays = regexp.MustCompile(`^(\d{1,5})d$`)

// ParseMoment reads a time, a date in UTC with a time of day added, or a span back from now. No text is the zero time.
func ParseMoment(text string, now time.Time, timeOfDay time.Duration) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.UTC(), true
	}
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t.Add(timeOfDay), true
	}
	now = now.UTC().Truncate(time.Second)
	if match := spanOfDays.FindStringSubmatch(text); match != nil {
		days, _ := strconv.Atoi(match[1]) // The pattern allows only a few digits.
		return now.AddDate(0, 0, -days), true
	}
	if span, err := time.ParseDuration(text); err == nil && span >= 0 {
		return now.Add(-span), true
	}
	return time.Time{}, text == ""
}
