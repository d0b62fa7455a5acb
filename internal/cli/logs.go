package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"secret-audit/internal/api"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/auditlog/logfile"
	"secret-audit/internal/graph/narrate"
)

// logs holds the flags that choose audit logs, and what was read from them.
type logs struct {
	paths        []string
	since, until string
	read         *auditlog.Log
}

func (a *app) logFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&a.logs.paths, "audit-log", nil, "a `path` to audit logs: a file, a folder with all below it, or - for standard input")
	flags.StringVar(&a.logs.since, "since", "", "read the audit log from this `time` on: 2026-03-02T09:00:00Z, 2026-03-02, or a span back from now such as 30d")
	flags.StringVar(&a.logs.until, "until", "", "read the audit log up to this `time`; a date includes its day")
}

// readLog reads the logs that the flags name, if any, once. From then on a.run() has them, and a.write states what they cover.
func (a *app) readLog(ctx context.Context) error {
	switch {
	case a.logs.read != nil:
		return nil
	case len(a.logs.paths) == 0 && a.logs.since+a.logs.until != "":
		return errors.New("--since and --until need --audit-log")
	case len(a.logs.paths) == 0:
		return nil
	case slices.Contains(a.logs.paths, "-") && slices.Contains(a.files.Paths, "-"):
		return errors.New("-f and --audit-log cannot both read standard input")
	}
	window, err := a.logs.window(a.Now())
	if err != nil {
		return err
	}
	a.logs.read, err = logfile.Read(ctx, logfile.Input{Paths: a.logs.paths, Abs: a.dir.Abs, Stdin: a.In, Window: window, Progress: a.progress.logBytes})
	return err
}

func (l *logs) window(now time.Time) (auditlog.Window, error) {
	const forms = "must be a time such as 2026-03-02T09:00:00Z, a date such as 2026-03-02, or a span such as 30d or 12h"
	since, ok := parseMoment(l.since, now, 0)
	if !ok {
		return auditlog.Window{}, errors.New("--since " + forms)
	}
	until, ok := parseMoment(l.until, now, day-time.Nanosecond)
	if !ok {
		return auditlog.Window{}, errors.New("--until " + forms)
	}
	if !until.IsZero() && until.Before(since) {
		return auditlog.Window{}, errors.New("--until is before --since")
	}
	return auditlog.Window{Since: since, Until: until}, nil
}

const day = 24 * time.Hour

var days = regexp.MustCompile(`^(\d{1,5})d$`)

// parseMoment reads a time, a date in UTC with a time of day added, or a span back from now. No text is the zero time.
func parseMoment(text string, now time.Time, timeOfDay time.Duration) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.UTC(), true
	}
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		return t.Add(timeOfDay), true
	}
	now = now.UTC().Truncate(time.Second)
	if match := days.FindStringSubmatch(text); match != nil {
		n, _ := strconv.Atoi(match[1]) // It is a few digits.
		return now.AddDate(0, 0, -n), true
	}
	if span, err := time.ParseDuration(text); err == nil && span >= 0 {
		return now.Add(-span), true
	}
	return time.Time{}, text == ""
}

// state puts what the logs cover into a document, and gives that in words, which lead its notes.
func (l *logs) state(h *api.Header) []string {
	if l.read == nil {
		return nil
	}
	notes := narrate.Coverage(&l.read.Coverage)
	h.AuditLog = &l.read.Coverage
	h.Notes = slices.Concat(notes, h.Notes)
	return notes
}

func (p *progress) logBytes(done, total int64) {
	p.show(func() string {
		if done > total {
			return fmt.Sprintf("Reading the audit log: %d MB", done/1e6)
		}
		return fmt.Sprintf("Reading the audit log: %d of %d MB", done/1e6, total/1e6)
	})
}
