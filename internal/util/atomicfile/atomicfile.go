// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// TempPattern matches the temporary files that a killed process can leave beside their targets.
const TempPattern = ".secret-audit-*.tmp"

// Staged is a file that is written in full, and has yet to take its target's place.
type Staged struct {
	// temp is empty for a device or a pipe, which has been written directly.
	temp, target string
	// keep stops the removal of temp on an interrupt.
	keep func() bool
}

// Stage fills a temporary file beside the named one. Follow it with Commit or Discard.
//
// A new file gets the given mode less the umask, and a file that exists keeps its own mode.
// A device or a pipe cannot be replaced, so it is written at once.
func Stage(ctx context.Context, name string, mode fs.FileMode, fill func(io.Writer) error) (*Staged, error) {
	const ownerMayWrite = 0o200
	existing, err := os.Stat(name)
	exists := err == nil
	switch {
	case exists && !existing.Mode().IsRegular():
		return &Staged{}, writeThrough(name, fill)
	case exists && existing.Mode()&ownerMayWrite == 0:
		return nil, errors.New("it is read-only")
	case exists:
		mode = existing.Mode().Perm()
		name, err = filepath.EvalSymlinks(name)
		if err != nil {
			return nil, err
		}
	}
	folder, _ := filepath.Split(name)
	temp := folder + strings.Replace(TempPattern, "*", rand.Text(), 1)
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	staged := &Staged{temp: temp, target: name}
	// After an interrupt, the process may end before fill does.
	staged.keep = context.AfterFunc(ctx, func() { _ = os.Remove(temp) })
	err = Buffered(file, fill)
	if err == nil && exists {
		err = file.Chmod(mode) // The umask has narrowed the mode, and applies only to new files.
	}
	if err := cmp.Or(err, file.Sync(), file.Close(), ctx.Err()); err != nil {
		staged.Discard()
		return nil, err
	}
	return staged, nil
}

// Commit puts the file in its target's place.
func (s *Staged) Commit() error {
	if s.temp == "" {
		return nil
	}
	defer s.Discard()
	return os.Rename(s.temp, s.target)
}

// Discard leaves the target as it is. It does nothing after Commit.
func (s *Staged) Discard() {
	if s.temp != "" {
		s.keep()
		_ = os.Remove(s.temp) // After Commit the file is gone.
	}
}

// Buffered gives fill a buffer in front of w.
func Buffered(w io.Writer, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := fill(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func writeThrough(name string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(Buffered(file, fill), file.Close())
}
