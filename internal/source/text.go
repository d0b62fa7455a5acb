package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BufferSize is a size for the buffer of a reader: small for a short text in memory, and never below 1 KiB.
func BufferSize(r io.Reader) int {
	const smallest, largest = 1 << 10, 16 << 10
	if held, isHeld := r.(interface{ Len() int }); isHeld {
		return min(smallest+held.Len(), largest)
	}
	return largest
}

// Text reads r as UTF-8, dropping a byte-order mark and converting UTF-16 that has one.
func Text(r io.Reader) io.Reader {
	scanner, canScan := r.(io.RuneScanner)
	if !canScan {
		buffered := bufio.NewReader(r)
		r, scanner = buffered, buffered
	}
	// Most texts have no mark, and a converter would copy them twice, a little at a time. An error comes again with the next read.
	first, _, err := scanner.ReadRune()
	if err == nil && scanner.UnreadRune() == nil && first < utf8.RuneSelf {
		return r
	}
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadText reads a whole file as Text does.
func ReadText(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(file)
	if startsAsASCII := len(raw) == 0 || raw[0] < utf8.RuneSelf; startsAsASCII || err != nil {
		return raw, err
	}
	return io.ReadAll(Text(bytes.NewReader(raw)))
}

// Cause is an error's reason without the path that a file system puts before it.
func Cause(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err.Error()
	}
	return err.Error()
}
