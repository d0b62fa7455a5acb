// Package nightly keeps the dated reports and snapshots of nightly runs in a folder.
//
// A run's files are named TIME_RUN.SUFFIX, as in 2026-03-02T03-17-00Z_secret-audit-29540357.html. RUN tells a retry from
// the next night: a retry has the same, and so is compared with the same baseline as the attempt before it.
package nightly

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"secret-audit/internal/source"
)

// Snapshot is the suffix of the file that a later run takes as its baseline.
const Snapshot = "snapshot"

// Last is the name of the latest snapshot, which lies beside the folder of the history.
const Last = "last." + Snapshot

// A colon is no part of a file's name on Windows.
const timeLayout = "2006-01-02T15-04-05Z"

var (
	runName  = `[A-Za-z0-9][\w.-]{0,99}`
	validRun = regexp.MustCompile(`^` + runName + `$`)
	// No other file in the folder is ever read or removed.
	ownFile = regexp.MustCompile(`^([\dT-]{19}Z)_(` + runName + `)\.(snapshot|html|json)$`)
)

// History is a folder as one run finds it.
type History struct {
	dir string
	run file
	// files are those of earlier runs and attempts, oldest first.
	files []file
}

type file struct {
	time        time.Time
	run, suffix string
}

func (f file) name() string { return f.time.UTC().Format(timeLayout) + "_" + f.run + "." + f.suffix }

// Open makes the folder if need be.
func Open(dir, run string, now time.Time) (*History, error) {
	if !validRun.MatchString(run) {
		return nil, errors.New("the name of a run takes letters, digits, dots and dashes")
	}
	const ownerAndGroup = 0o750
	if err := os.MkdirAll(dir, ownerAndGroup); err != nil {
		return nil, fmt.Errorf("cannot make %s: %s", dir, source.Cause(err))
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s", dir, source.Cause(err))
	}
	h := &History{dir: dir, run: file{time: now, run: run}}
	for _, entry := range entries {
		if parts := ownFile.FindStringSubmatch(entry.Name()); parts != nil {
			if at, err := time.Parse(timeLayout, parts[1]); err == nil {
				h.files = append(h.files, file{time: at, run: parts[2], suffix: parts[3]})
			}
		}
	}
	return h, nil
}

// Path is where this run's file of that suffix belongs.
func (h *History) Path(suffix string) string {
	f := h.run
	f.suffix = suffix
	return h.path(f)
}

func (h *History) path(f file) string { return filepath.Join(h.dir, f.name()) }

// Adopt moves a snapshot from elsewhere into a history that has none, so that it stays the baseline for a retry too.
func (h *History) Adopt(name string) error {
	info, err := os.Stat(name)
	if err != nil || slices.ContainsFunc(h.files, func(f file) bool { return f.suffix == Snapshot }) {
		return nil //nolint:nilerr // There is nothing to adopt.
	}
	f := file{time: info.ModTime(), run: "earlier", suffix: Snapshot}
	if !f.time.Before(h.run.time) {
		f.time = h.run.time.Add(-time.Second)
	}
	if err := os.Rename(name, h.path(f)); err != nil {
		return fmt.Errorf("cannot move %s: %s", name, source.Cause(err))
	}
	h.files = append(h.files, f)
	return nil
}

// Baseline is the path of the newest snapshot of another run. It is empty where there is none.
func (h *History) Baseline() string {
	for _, f := range slices.Backward(h.files) {
		if f.suffix == Snapshot && f.run != h.run.run {
			return h.path(f)
		}
	}
	return ""
}

// Prune removes the files that are older than a time, and those of this run's earlier attempts. It keeps the baseline.
func (h *History) Prune(before time.Time) error {
	var faults []error
	baseline := h.Baseline()
	for _, f := range h.files {
		stale := f.time.Before(before) || f.run == h.run.run
		if name := h.path(f); stale && name != baseline && name != h.Path(f.suffix) {
			if err := os.Remove(name); err != nil {
				faults = append(faults, fmt.Errorf("cannot remove %s: %s", name, source.Cause(err)))
			}
		}
	}
	return errors.Join(faults...)
}
