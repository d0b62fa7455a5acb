package manifest

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"secret-audit/internal/util/jsonscan"
)

// window holds a stream of JSON from the start of the current object. It thereby bounds that object's size, and knows its line.
type window struct {
	in io.Reader
	// text is what is held. line is the number of its first line, and at is how much of it has been taken.
	text     []byte
	line, at int
	// size is that of the buffer in which text lies.
	size int
	// failure is why nothing more can be read. At the stream's end it is jsonscan.ErrCut.
	failure error
	// checker describes the latest value.
	checker jsonscan.Checker
}

// extend reads more, and is false where there is none. It takes a new buffer, since the objects that were handed on
// lie in the old one. Buffers start small, since most files are.
func (w *window) extend() bool {
	const smallest, usual = 4 << 10, 256 << 10
	if w.failure == nil && len(w.text) > MaxObjectSize {
		w.failure = errTooLarge
	}
	if w.failure != nil {
		return false
	}
	w.size = min(max(smallest, min(2*w.size, usual), 2*len(w.text)), MaxObjectSize+usual)
	buffer := make([]byte, w.size)
	kept := copy(buffer, w.text)
	added, err := readInto(w.in, buffer[kept:])
	w.text = buffer[:kept+added]
	w.failure = err
	if errors.Is(err, io.EOF) {
		w.failure = jsonscan.ErrCut
	}
	return added > 0
}

// readInto is io.ReadFull, but keeps the end of a stream apart from a reader's own io.ErrUnexpectedEOF.
func readInto(in io.Reader, buffer []byte) (filled int, err error) {
	for filled < len(buffer) && err == nil {
		var n int
		n, err = in.Read(buffer[filled:])
		filled += n
	}
	return filled, err
}

// forget drops what has been taken.
func (w *window) forget() {
	w.line += bytes.Count(w.text[:w.at], []byte("\n"))
	w.text = w.text[w.at:]
	w.at = 0
}

// peek takes white space, and gives the byte after it, or 0 where there is none.
func (w *window) peek() byte {
	for ; w.at < len(w.text) || w.extend(); w.at++ {
		if next := w.text[w.at]; next != ' ' && next != '\n' && next != '\r' && next != '\t' {
			return next
		}
	}
	return 0
}

// unexpected is the fault of a stream that does not go on as it must.
func (w *window) unexpected() error {
	if w.at == len(w.text) {
		return w.failure
	}
	return jsonscan.ErrCharacter
}

// take takes a mark if that comes next.
func (w *window) take(mark byte) bool {
	found := w.peek() == mark
	if found {
		w.at++
	}
	return found
}

// each takes the object or array that comes next, and calls entry to take each member or item.
func (w *window) each(closing byte, entry func() error) error {
	w.at++
	for first := true; !w.take(closing); first = false {
		if !first && !w.take(',') {
			return w.unexpected()
		}
		if err := entry(); err != nil {
			return err
		}
	}
	return nil
}

// value takes a value. After an error, the window has been taken up to the fault.
func (w *window) value() ([]byte, error) {
	w.peek()
	for {
		length, err := w.checker.Check(w.text[w.at:])
		isCut := errors.Is(err, jsonscan.ErrCut)
		if isCut && w.extend() {
			continue
		}
		w.at += length
		if isCut {
			return nil, w.failure
		}
		return slices.Clip(w.text[w.at-length : w.at]), err
	}
}

// name takes a member's name and its colon.
func (w *window) name() (string, error) {
	if w.peek() != '"' {
		return "", w.unexpected()
	}
	quoted, err := w.value()
	name := textOf(quoted)
	if err == nil && !w.take(':') {
		err = w.unexpected()
	}
	return name, err
}
