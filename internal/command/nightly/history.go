package nightly

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"secret-audit/internal/source"
	"secret-audit/internal/util/atomicfile"
)

// A run's files are named TIME_RUN.SUFFIX, as in 2026-03-02T03-17-00Z_secret-audit-29540357.html. TIME is by the real
// clock, and has no colon, which Windows forbids. RUN tells a retry from the next night: a retry has the same, and so
// is compared with the same baseline as the attempt before it.
const (
	timeLayout     = "2006-01-02T15-04-05Z"
	runPattern     = `[A-Za-z0-9][\w.-]{0,99}`
	snapshotSuffix = "snapshot"
)

var (
	validRun = regexp.MustCompile(`^` + runPattern + `$`)
	// No file of another name is ever read or removed.
	datedName = regexp.MustCompile(`^([\dT-]{19}Z)_(` + runPattern + `)\.(snapshot|html|json)$`)
)

// history is the folder of dated reports and snapshots, as one run finds it.
type history struct {
	dir string
	// current has the time and the name of this run.
	current datedFile
	// files are those of earlier runs and attempts, oldest first.
	files []datedFile
}

type datedFile struct {
	time        time.Time
	run, suffix string
}

// openHistory reads a folder, which need not exist yet.
func openHistory(dir, run string, now time.Time) (*history, error) {
	if !validRun.MatchString(run) {
		return nil, errors.New("the name of a run, from --run or $" + runVariable + ", takes letters, digits, dots and dashes: write one such as --run night-42")
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %s", dir, source.Cause(err))
	}
	h := &history{dir: dir, current: datedFile{time: now, run: run}}
	for _, entry := range entries {
		parts := datedName.FindStringSubmatch(entry.Name())
		if parts == nil {
			continue
		}
		if at, err := time.Parse(timeLayout, parts[1]); err == nil {
			h.files = append(h.files, datedFile{time: at, run: parts[2], suffix: parts[3]})
		}
	}
	// A run must not take the names, or the place in the order, of another in the same second.
	for slices.ContainsFunc(h.files, func(f datedFile) bool { return f.time.Equal(h.current.time) }) {
		h.current.time = h.current.time.Add(time.Second)
	}
	return h, nil
}

// create makes the folder if need be.
func (h *history) create() error {
	const ownerAndGroup = 0o750
	if err := os.MkdirAll(h.dir, ownerAndGroup); err != nil {
		return fmt.Errorf("cannot make %s: %s", h.dir, source.Cause(err))
	}
	return nil
}

// currentPath is where this run's file of that suffix belongs.
func (h *history) currentPath(suffix string) string {
	f := h.current
	f.suffix = suffix
	return h.path(f)
}

func (h *history) path(f datedFile) string {
	return filepath.Join(h.dir, f.time.UTC().Format(timeLayout)+"_"+f.run+"."+f.suffix)
}

// adopt moves a snapshot from elsewhere into a history that has none, so that it stays the baseline for a retry too.
func (h *history) adopt(name string) error {
	info, err := os.Stat(name)
	if err != nil || slices.ContainsFunc(h.files, func(f datedFile) bool { return f.suffix == snapshotSuffix }) {
		return nil //nolint:nilerr // There is nothing to adopt.
	}
	f := datedFile{time: info.ModTime(), run: "earlier", suffix: snapshotSuffix}
	if !f.time.Before(h.current.time) {
		f.time = h.current.time.Add(-time.Second)
	}
	if err := os.Rename(name, h.path(f)); err != nil {
		return fmt.Errorf("cannot move %s: %s", name, source.Cause(err))
	}
	h.files = append(h.files, f)
	return nil
}

// baselines lists the snapshots of other runs, newest first.
func (h *history) baselines() []string {
	var paths []string
	for _, f := range slices.Backward(h.files) {
		if f.suffix == snapshotSuffix && f.run != h.current.run {
			paths = append(paths, h.path(f))
		}
	}
	return paths
}

// prune removes the files that are older than a time, apart from the baselines to keep.
// It also removes the temporary files that a killed run has left.
func (h *history) prune(before time.Time, keep []string) error {
	var stale []string
	for _, f := range h.files {
		if f.time.Before(before) && !slices.Contains(keep, h.path(f)) {
			stale = append(stale, h.path(f))
		}
	}
	const longestRun = 24 * time.Hour
	for _, dir := range []string{h.dir, filepath.Dir(h.dir)} {
		leftovers, _ := fs.Glob(os.DirFS(dir), atomicfile.TempPattern) // The pattern is valid.
		for _, name := range leftovers {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && h.current.time.Sub(info.ModTime()) > longestRun {
				stale = append(stale, path)
			}
		}
	}
	var faults []error
	for _, path := range stale {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, fmt.Errorf("cannot remove %s: %s", path, source.Cause(err)))
		}
	}
	return errors.Join(faults...)
}
