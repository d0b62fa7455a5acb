package logfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// packing is a format that is known by its first bytes.
type packing struct {
	name   string
	offset int
	magic  string
	// open is nil for a format that is refused.
	open func(io.Reader) (io.Reader, error)
}

var packings = []packing{
	{name: "gzip", magic: "\x1f\x8b", open: func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{name: "zstd", magic: "\x28\xb5\x2f\xfd", open: openZstd},
	// pzstd starts with a skippable frame.
	{name: "zstd", magic: "\x50\x2a\x4d\x18", open: openZstd},
	{name: "xz", magic: "\xfd7zXZ\x00", open: openXZ},
	{name: "bzip2", magic: "BZh", open: func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	{name: "zip", magic: "PK\x03\x04"},
	{name: "tar", offset: 257, magic: "ustar\x00"},
	{name: "tar", offset: 257, magic: "ustar  \x00"},
	{name: "7z", magic: "7z\xbc\xaf\x27\x1c"},
	{name: "rar", magic: "Rar!\x1a\x07"},
	{name: "lz4", magic: "\x04\x22\x4d\x18"},
	{name: "lzip", magic: "LZIP"},
	{name: "compress", magic: "\x1f\x9d"},
	{name: "Snappy", magic: "\xff\x06\x00\x00sNaPpY"},
	{name: "Parquet", magic: "PAR1"},
	{name: "Avro", magic: "Obj\x01"},
}

// openZstd decodes on the caller's goroutine, so that the decoder has nothing to close.
func openZstd(r io.Reader) (io.Reader, error) {
	return zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
}

// openXZ checks for the footer itself, since the library takes a file that ends between two blocks to be whole.
func openXZ(r io.Reader) (io.Reader, error) { return xz.NewReader(&xzFooter{from: r}) }

// xzFooter fails at the end of a file that does not end with "YZ" and any padding, as every xz stream does.
type xzFooter struct {
	from io.Reader
	// last holds the last two bytes that are not zero.
	last [2]byte
}

func (x *xzFooter) Read(p []byte) (int, error) {
	n, err := x.from.Read(p)
	for _, b := range p[:n] {
		if b != 0 {
			x.last = [2]byte{x.last[1], b}
		}
	}
	if errors.Is(err, io.EOF) && string(x.last[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// refusedError names a format that is not read.
type refusedError struct{ format string }

func (e *refusedError) Error() string {
	return "it is a " + e.format + " file, which --audit-log does not read. Unpack it first: JSON is read plain, or packed with gzip, zstd, xz or bzip2"
}

// unpack undoes compression, of which Firehose adds a second layer to CloudWatch's, and gives UTF-8.
func unpack(r io.Reader) (io.Reader, error) {
	const mostLayers, bufferSize, headSize = 3, 256 << 10, 512
	for range mostLayers {
		buffered := bufio.NewReaderSize(&stickyError{from: r}, bufferSize)
		r = buffered
		head, _ := buffered.Peek(headSize) // An error comes again, after the bytes before it.
		format := packingOf(head)
		if format == nil {
			break
		}
		if format.open == nil {
			return nil, &refusedError{format.name}
		}
		var err error
		r, err = format.open(buffered)
		if err != nil {
			return nil, err
		}
	}
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
}

func packingOf(head []byte) *packing {
	for i := range packings {
		p := &packings[i]
		if len(head) > p.offset && bytes.HasPrefix(head[p.offset:], []byte(p.magic)) {
			return p
		}
	}
	return nil
}

// stickyError repeats a reader's first error, which a bufio.Reader reports only once.
type stickyError struct {
	from io.Reader
	err  error
}

func (s *stickyError) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.from.Read(p)
	}
	return n, s.err
}
