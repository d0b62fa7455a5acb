package api

import (
	"fmt"
	"slices"
)

// Note is a remark on what cannot change the answer. JSON has its sentence alone.
type Note struct {
	Kind NoteKind
	// Args are strings, numbers and other comparable values.
	Args []any
	// Existing is set in a report on a note that holds for the base too.
	Existing bool
}

// NoteKind is a note's sentence, with a verb of fmt for each argument.
type NoteKind string

// remark is the kind of a note that arrives as a finished sentence, as those in a snapshot do.
const remark NoteKind = "%s"

// NewNote makes a note.
func NewNote(kind NoteKind, args ...any) Note { return Note{Kind: kind, Args: args} }

// Remarks makes a note of each finished sentence.
func Remarks(sentences []string) []Note {
	var notes []Note
	for _, sentence := range sentences {
		notes = append(notes, NewNote(remark, sentence))
	}
	return notes
}

// Equal reports whether two notes have the same kind and arguments.
func (n Note) Equal(other Note) bool { return n.Kind == other.Kind && slices.Equal(n.Args, other.Args) }

// String is the note's sentence.
func (n Note) String() string { return fmt.Sprintf(string(n.Kind), n.Args...) }

// MarshalText implements encoding.TextMarshaler.
func (n Note) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Note) UnmarshalText(text []byte) error {
	*n = NewNote(remark, string(text))
	return nil
}

// AddNote appends a note.
func (h *Header) AddNote(kind NoteKind, args ...any) {
	h.Notes = append(h.Notes, NewNote(kind, args...))
}
