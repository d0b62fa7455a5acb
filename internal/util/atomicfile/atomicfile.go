// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"secret-audit/internal/source"
)

// Write fills a new file and then puts it in the named one's place. A device or a pipe is written as it is.
func Write(ctx context.Context, name string, mode fs.FileMode, fill func(io.Writer) error) error {
	target := name
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		target = resolved
	}
	var err error
	if info, absent := os.Stat(name); absent == nil && !info.Mode().IsRegular() {
		err = writeThrough(name, fill)
	} else {
		err = replace(ctx, target, mode, fill)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %s", name, source.Cause(err))
	}
	return nil
}

// Create fills a file that must not be there yet, and removes it again if that fails.
func Create(name string, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot create %s: %s", name, source.Cause(err))
	}
	if err := errors.Join(Buffered(file, fill), file.Close()); err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %s", name, source.Cause(err)), os.Remove(name))
	}
	return nil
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

func replace(ctx context.Context, name string, mode fs.FileMode, fill func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(name), ".secret-audit-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())                                          //nolint:errcheck // After the rename it is gone.
	defer context.AfterFunc(ctx, func() { _ = os.Remove(file.Name()) })() // The process may end before fill does.
	if err := cmp.Or(Buffered(file, fill), file.Chmod(mode), file.Sync(), file.Close(), ctx.Err()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
