package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

// lines gives a text a line at a time, or a long line in pieces. As a Reader it never gives more than the rest of a
// line, so that what a JSON decoder took beyond its value can be handed back.
type lines struct {
	in    *bufio.Reader
	piece []byte
	at    int
	// number is that of the piece's line, and ends is set if the line ends with the piece.
	number int
	ends   bool
	err    error
}

const longestPiece = 1 << 20

// rest is what is left of the piece, or else the next piece. It is empty at the end of the text.
func (l *lines) rest() []byte {
	if l.at == len(l.piece) && l.err == nil {
		if l.ends {
			l.number++
		}
		l.piece, l.err = l.in.ReadSlice('\n')
		l.at = 0
		l.ends = !errors.Is(l.err, bufio.ErrBufferFull)
		if !l.ends {
			l.err = nil
		}
	}
	return l.piece[l.at:]
}

func (l *lines) Read(p []byte) (int, error) {
	n := copy(p, l.rest())
	l.at += n
	if n == 0 {
		return 0, l.err
	}
	return n, nil
}

func (l *lines) skipPiece() { l.at = len(l.piece) }

func (l *lines) skipLine() {
	for l.skipPiece(); !l.ends; l.skipPiece() {
		l.rest()
	}
}

var (
	// opensArray matches "[" and "[{…", and not the prefix "[pod/kube-apiserver] ".
	opensArray = regexp.MustCompile(`^\[\s*($|[\[\]{])`)
	// opensObject matches the first line of an object that goes on: "{" or `{"events": [`.
	opensObject = regexp.MustCompile(`(^\{|"(` + strings.Join(batchKeys, "|") + `)"\s*:\s*\[\s*\{?)$`)
)

// read takes a text line by line, which is fastest and lets a cut line spoil no other. A value that goes on beyond
// its line, or is too long to hold, is streamed.
func (d *decoder) read(text io.Reader) error {
	d.lines.in.Reset(text)
	d.lines = lines{in: d.lines.in, ends: true}
	l := &d.lines
	for rest := l.rest(); len(rest) > 0; rest = l.rest() {
		line := bytes.TrimSpace(rest)
		// What stands before the JSON is a time or a node's name.
		start := bytes.IndexByte(line, '{')
		switch {
		case len(line) > 0 && line[0] == '[' && opensArray.Match(line):
			d.stream()
		case start < 0:
			if l.ends && len(bytes.Trim(line, ",]}")) > 0 {
				d.unrecognised(line)
			}
			l.skipPiece()
		case !l.ends || line[len(line)-1] != '}' && opensObject.Match(line[start:]):
			l.at += bytes.IndexByte(rest, '{')
			d.stream()
		default:
			d.text(line[start:], 0)
			l.skipPiece()
		}
	}
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}
