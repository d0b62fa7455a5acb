package logfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/source"
)

// Input names the logs to read.
type Input struct {
	// Paths are files, folders with all below them, or - for Stdin.
	Paths []string
	// Abs turns a path into one that can be opened.
	Abs    func(path string) string
	Stdin  io.Reader
	Window auditlog.Window
	// Progress is told how many bytes of the files have been read, and how many they have. A pipe has none.
	Progress func(done, total int64)
}

type file struct {
	name, path string
	size       int64
}

// Read folds the logs. It fails if they hold no audit event at all, which is more likely a wrong path than an idle cluster.
func Read(ctx context.Context, in Input) (*auditlog.Log, error) {
	files, err := in.files()
	if err != nil {
		return nil, err
	}
	aggregator := auditlog.NewAggregator(in.Window)
	m := &meter{ctx: ctx, progress: in.Progress}
	for _, f := range files {
		m.total += f.size
	}
	// The decoder and the aggregator run at once. They count in different fields of the coverage, and so need no lock.
	events := startRelay(aggregator.Add)
	d := newDecoder(events.add, aggregator.Coverage())
	err = in.readFiles(files, m, d)
	events.finish()
	if err != nil {
		return nil, err
	}
	if d.events == 0 {
		return nil, fmt.Errorf("no audit event is in %s. --audit-log takes JSON: an API server's own log, or an export of EKS, GKE, AKS, OpenShift or a log shipper",
			strings.Join(in.Paths, ", "))
	}
	log := aggregator.Log()
	log.Gaps = append(d.gaps, log.Gaps...)
	return log, nil
}

func (in *Input) files() ([]file, error) {
	var files []file
	for _, name := range in.Paths {
		if name == "-" {
			files = append(files, file{name: "standard input"})
			continue
		}
		found, err := filesAt(name, in.Abs(name))
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("no audit event is in %s: the folder has no file. Export the log into it, or name another", name)
		}
		files = append(files, found...)
	}
	return files, nil
}

// filesAt takes whatever is named, a pipe too. In a folder it takes files and links to files.
func filesAt(name, path string) ([]file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, source.Cause(err))
	}
	if !info.IsDir() {
		return []file{{name, path, info.Size()}}, nil
	}
	var files []file
	err = fs.WalkDir(os.DirFS(path), ".", func(below string, entry fs.DirEntry, err error) error {
		f := file{name: filepath.Join(name, below), path: filepath.Join(path, below)}
		if err == nil && !entry.IsDir() {
			info, err = os.Stat(f.path)
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s: %s", f.name, source.Cause(err))
		case entry.IsDir():
		case info.Mode().IsRegular():
			f.size = info.Size()
			files = append(files, f)
		default:
			return fmt.Errorf("%s is no plain file or folder: name it by itself to have it read", f.name)
		}
		return nil
	})
	return files, err
}

func (in *Input) readFiles(files []file, m *meter, d *decoder) error {
	for _, f := range files {
		if err := in.readFile(f, m, d); err != nil {
			return fmt.Errorf("%s: %s", f.name, source.Cause(err))
		}
	}
	return nil
}

func (in *Input) readFile(f file, m *meter, d *decoder) error {
	m.from = in.Stdin
	if f.path != "" {
		opened, err := os.Open(f.path)
		if err != nil {
			return err
		}
		defer opened.Close()
		m.from = opened
	}
	d.file = fileRecord{name: f.name}
	text, err := unpack(m)
	if err == nil {
		err = d.read(text)
	}
	var refused *refusedError
	switch {
	case m.err != nil:
		return m.err
	case errors.As(err, &refused):
		return err
	case err != nil: // The file could be read, so its compression is at fault.
		d.file.damaged = true
		if d.lastCut.File != f.name {
			d.coverage.Cut.Add(ident.Location{File: f.name})
		}
	}
	d.finishFile()
	return nil
}

// meter reports progress, and ends the reading when its context does.
type meter struct {
	ctx         context.Context
	from        io.Reader
	done, total int64
	progress    func(done, total int64)
	// err is a failure to read, as opposed to a fault in what was read.
	err error
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		m.err = err
		return 0, err
	}
	n, err := m.from.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		m.err = err
	}
	m.done += int64(n)
	if m.progress != nil {
		m.progress(m.done, m.total)
	}
	return n, err
}
