// Package manifest reads Kubernetes objects from a stream of YAML or JSON, one at
// a time, each with its file and line. No error of it quotes the input.
package manifest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/kinds"
	"secret-audit/internal/kube"
	"secret-audit/internal/source"
)

// The limits on one object. An API server takes at most 3 MiB, nested 10,000 deep.
const (
	MaxObjectSize = 8 << 20
	MaxDepth      = 10_000
)

// Stdin is the name that standard input goes by.
const Stdin = "stdin"

// Error says what is wrong at a place in a file.
type Error struct {
	Location ident.Location
	Why      string
}

func (e *Error) Error() string { return e.Location.String() + ": " + e.Why }

var (
	errTooLarge = fmt.Errorf("an object is larger than the limit of %d MiB", MaxObjectSize>>20)
	errTooDeep  = fmt.Errorf("an object is nested deeper than the limit of %d levels", MaxDepth)
)

// Reader reads one file.
type Reader struct {
	// File is the name that locations give.
	File string
	// Object receives each object. Its Origin has a Locator, and Via is File.
	Object func(source.Object)
	// Authored is Origin.Authored of every object.
	Authored bool
	// Warn receives remarks on input that was read all the same. It may be nil.
	Warn func(text string)

	broken []*Error
}

var startsAsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*["}]`)

// Read reads the whole stream. It goes on after a broken YAML document, and returns all that is wrong.
func (r *Reader) Read(ctx context.Context, in io.Reader) []*Error {
	buffered := bufio.NewReaderSize(source.Text(in), 16<<10)
	start, _ := buffered.Peek(1024) // An error comes again with the next read.
	var err error
	if startsAsJSON.Match(start) {
		err = r.readJSON(ctx, buffered)
	} else {
		err = r.readYAML(ctx, buffered, 1)
	}
	if err != nil {
		r.fail(0, err)
	}
	return r.broken
}

func (r *Reader) fail(line int, err error) {
	failure, placed := errors.AsType[*Error](err)
	if !placed {
		failure = r.errorAt(line, source.Cause(err))
	}
	r.broken = append(r.broken, failure)
}

func (r *Reader) errorAt(line int, why string) *Error {
	return &Error{Location: ident.Location{File: r.File, Line: line}, Why: why}
}

// list is the List around some items. Those of a typed list have no kind, and wait for the list's.
type list struct {
	apiVersion, kind string
	waiting          []source.Object
}

func (r *Reader) item(o source.Object, in *list) {
	if o.Kind == "" {
		if in.kind == "" || in.apiVersion == "" {
			in.waiting = append(in.waiting, o)
			return
		}
		kind, typed := strings.CutSuffix(in.kind, "List")
		if !typed {
			return
		}
		if kind == "" {
			r.fail(o.Origin.Locate(nil, 0).Line, errors.New("an item of a List has no kind"))
			return
		}
		o.APIVersion = in.apiVersion
		o.Kind = kind
	}
	r.emit(o)
}

func (r *Reader) closeList(in *list) {
	if in.kind != "" && in.apiVersion != "" {
		for _, o := range in.waiting {
			r.item(o, in)
		}
	}
	in.waiting = nil
}

func (r *Reader) emit(o source.Object) {
	switch {
	case o.Kind != "" && o.APIVersion != "":
		if meant, ok := kinds.TypeOf(o.APIVersion, o.Kind).Misspelt(); ok && r.Warn != nil {
			r.Warn(r.errorAt(o.Origin.Locate([]string{"kind"}, 0).Line, "the kind is not spelt "+meant+", so the object is not audited as one").Error())
		}
		o.Origin.Via = source.File
		o.Origin.Authored = r.Authored
		for i := range o.Origin.Shadowed {
			o.Origin.Shadowed[i].APIVersion = o.APIVersion
			o.Origin.Shadowed[i].Kind = o.Kind
			o.Origin.Shadowed[i].Origin.Authored = r.Authored
		}
		r.Object(o)
	case kinds.Audited(o.Kind):
		if named, err := kube.Fields[struct {
			Meta *struct{} `json:"metadata"`
		}](o); err == nil && named.Meta != nil {
			r.fail(o.Origin.Locate(nil, 0).Line, errors.New("a "+o.Kind+" has no apiVersion"))
		}
	}
}
