package tree

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// largestHeld bounds the text that the gap of a broken file holds, since that text is copied several times over.
const largestHeld = 2 * manifest.MaxObjectSize

// brokenFile is what a gap needs to know of a file whose reading has ended at a fault.
type brokenFile struct {
	// text is the whole file. For one that is too large to hold, it has only the file's signs of an object.
	text []byte
	// inputs stands for a file that is too large to hold, and is nil for any other.
	inputs []api.GapInput
}

// readBroken gives as much as can be read.
func (r *Reader) readBroken(f file) brokenFile {
	opened, err := r.open(f)
	if err != nil {
		return brokenFile{}
	}
	defer opened.Close()
	in := source.Text(opened)
	start, _ := io.ReadAll(io.LimitReader(in, largestHeld))
	if len(start) < largestHeld {
		return brokenFile{text: start}
	}
	sum, apiVersion, kind := sha256.New(), &wordFinder{word: "apiVersion"}, &wordFinder{word: "kind"}
	_, _ = io.Copy(io.MultiWriter(sum, apiVersion, kind), io.MultiReader(bytes.NewReader(start), in))
	// The file may hold a value, so its sum must stay out of any digest that is shown, as a Secret's does.
	large := brokenFile{inputs: new(source.Inputs).Secret(new(source.Inputs).Text(hex.AppendEncode(nil, sum.Sum(nil)))).OfGap()}
	if kind.found {
		large.text = []byte("kind: Unknown\n")
	}
	if kind.found && apiVersion.found {
		large.text = append(large.text, "apiVersion: unknown\nmetadata: {}\n"...)
	}
	return large
}

// wordFinder is a writer that tells whether a word has passed through it.
type wordFinder struct {
	word  string
	found bool
	// last is the end of what was written before, since the word may lie across two writes.
	last []byte
}

func (w *wordFinder) Write(text []byte) (int, error) {
	w.last = append(w.last, text...)
	w.found = w.found || bytes.Contains(w.last, []byte(w.word))
	w.last = append(w.last[:0], w.last[max(0, len(w.last)-len(w.word)):]...)
	return len(text), nil
}
