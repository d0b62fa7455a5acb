package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"secret-audit/internal/model"
	"secret-audit/internal/model/snapshot"
	"secret-audit/internal/report"
	"secret-audit/internal/source"
	"secret-audit/internal/util/atomicfile"
)

// File is a file that a command writes. Every one is written through Common, which replaces only an earlier output of
// the same sort, and never a file that the run reads.
type File struct {
	Name string
	// Sort says what the file is, as in "an earlier snapshot".
	Sort string
	// IsOwn is set where the name alone shows the file to be the command's own, so that it is replaced even if it is damaged.
	IsOwn bool
	// private makes a new file readable by its owner alone.
	private bool
	// isEarlier recognises an earlier output of that sort. Where it is nil, only a new or empty file is written.
	isEarlier func(content *io.SectionReader) bool
}

// SnapshotFile is a file for a snapshot. It is private, since it shows who can reach what.
func SnapshotFile(name string) File {
	return File{
		Name:      name,
		Sort:      "snapshot",
		private:   true,
		isEarlier: func(content *io.SectionReader) bool { return snapshot.IsOwn(content) },
	}
}

// ReportFile is a file for an answer in some format.
func ReportFile(format, name string) File {
	return File{
		Name:      name,
		Sort:      format + " report",
		isEarlier: func(content *io.SectionReader) bool { return report.IsEarlierOutput(format, name, content) },
	}
}

// CheckFile says why a file may not be written, as where -o names it too. Call it before Load, since reading a cluster takes a while.
func (c *Common) CheckFile(file File) error {
	dir := c.Request.Dir
	if slices.ContainsFunc(c.outputs, func(o output) bool { return dir.Resolve(o.file.Name) == dir.Resolve(file.Name) }) {
		return errors.New("two outputs go to the same place: write -o FORMAT=FILE, each with a file of its own")
	}
	return c.checkOverwrite(file)
}

// checkOverwrite refuses to replace an input, or a file that is no earlier output of the same sort.
func (c *Common) checkOverwrite(file File) error {
	existing, err := os.Stat(c.Request.Dir.Abs(file.Name))
	if err != nil || !existing.Mode().IsRegular() {
		return nil // There is nothing to lose, and writing tells what else is wrong.
	}
	if c.reads(existing) {
		return fmt.Errorf("the %s would overwrite the input %s: name another file", file.Sort, file.Name)
	}
	if existing.Size() == 0 || file.IsOwn {
		return nil
	}
	content, err := os.Open(c.Request.Dir.Abs(file.Name))
	if err != nil {
		return cannotWrite(file, err)
	}
	defer content.Close()
	if file.isEarlier == nil || !file.isEarlier(io.NewSectionReader(content, 0, existing.Size())) {
		return fmt.Errorf("%s is there already, and is no earlier %s: name another file, or remove that one first", file.Name, file.Sort)
	}
	return nil
}

// reads reports whether a file is an input of the run, under any of its names.
func (c *Common) reads(file fs.FileInfo) bool {
	if stdin, isFile := c.In.(*os.File); isFile {
		if info, err := stdin.Stat(); err == nil && os.SameFile(info, file) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(c.Request.Named(), c.read), func(name string) bool {
		info, err := os.Stat(c.Request.Dir.Abs(name))
		return err == nil && os.SameFile(info, file)
	})
}

// StagedFile is a file that is written in full, and replaces nothing until Commit.
type StagedFile struct {
	file   File
	staged *atomicfile.Staged
}

// StageFile writes a file beside its place. Follow it with Commit or Discard.
func (c *Common) StageFile(ctx context.Context, file File, fill func(io.Writer) error) (*StagedFile, error) {
	if err := c.checkOverwrite(file); err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o644)
	if file.private {
		mode = 0o600
	}
	staged, err := atomicfile.Stage(ctx, c.Request.Dir.Abs(file.Name), mode, fill)
	if err != nil {
		return nil, cannotWrite(file, err)
	}
	return &StagedFile{file: file, staged: staged}, nil
}

// Commit puts the file in its place.
func (s *StagedFile) Commit() error {
	if err := s.staged.Commit(); err != nil {
		return cannotWrite(s.file, err)
	}
	return nil
}

// Discard leaves the earlier file as it is. It does nothing after Commit.
func (s *StagedFile) Discard() { s.staged.Discard() }

// WriteFile writes a file whole or not at all.
func (c *Common) WriteFile(ctx context.Context, file File, fill func(io.Writer) error) error {
	staged, err := c.StageFile(ctx, file, fill)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// SnapshotOf fills a file with a model. It is dated by the real clock, since its age decides whether it is stale.
func (c *Common) SnapshotOf(m *model.Model) func(io.Writer) error {
	return func(w io.Writer) error {
		return snapshot.Write(w, m, cmp.Or(m.Time, c.RealTime()), ToolVersion())
	}
}

func cannotWrite(file File, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: its folder does not exist. Make the folder, or name another file", file.Name)
	}
	return fmt.Errorf("cannot write %s: %s", file.Name, source.Cause(err))
}
