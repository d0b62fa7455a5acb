package manifest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/util/jsonscan"
)

// The limits on one object. An API server takes at most 3 MiB, nested 10,000 deep.
const (
	MaxObjectSize = 8 << 20
	MaxDepth      = jsonscan.MaxDepth
)

// Stdin is the name that standard input goes by.
const Stdin = "stdin"

// Error says what is wrong at a place in a file.
type Error struct {
	Location ident.Location
	Why      string
	// Document is the text that is at fault, which may hold a credential. It is nil where that is the rest of the file.
	Document []byte
	// Syntax is set where no deployer could read the text either.
	Syntax bool
}

func (e *Error) Error() string { return e.Location.String() + ": " + e.Why }

var (
	errTooLarge = fmt.Errorf("an object is larger than the limit of %d MiB", MaxObjectSize>>20)
	errTooDeep  = fmt.Errorf("an object is nested deeper than the limit of %d levels", MaxDepth)
)

const lfsPointer = "version https://git-lfs.github.com/spec/"

var errLFSPointer = errors.New("it is a Git LFS pointer, and not the file itself")

var (
	kindKey       = regexp.MustCompile(`\bkind["']?\s*:\s*["']?(\w*)`)
	apiVersionKey = regexp.MustCompile(`\bapiVersion["']?\s*:`)
)

// LooksLikeObject judges text without parsing it. An apiVersion and a kind are not enough, since the settings of
// Talos, kubeadm and others have those too.
func LooksLikeObject(text []byte) bool {
	if !apiVersionKey.Match(text) || !kindKey.Match(text) {
		return false
	}
	isAudited := func(found [][]byte) bool { return kinds.Audited(string(found[1])) }
	return bytes.Contains(text, []byte("metadata")) || slices.ContainsFunc(kindKey.FindAllSubmatch(text, -1), isAudited)
}

// IsLFSPointer reports whether the file's content is in Git LFS.
func (e *Error) IsLFSPointer() bool { return e.Why == errLFSPointer.Error() }

// Gap is the fault as a gap in a file. whole is the text of the file, for a fault that ended the reading.
func (e *Error) Gap(whole []byte) api.Gap {
	text := e.Document
	if text == nil {
		text = whole
	}
	in := new(source.Inputs).Text(bytes.TrimSpace(text))
	gap := source.Unrendered(e.Location.File, e.Location, e.Why, "correct the file", in)
	switch {
	case e.IsLFSPointer():
		gap.Hint = "run `git lfs pull`"
	case !kindKey.Match(text):
		gap.Reason = api.Unparsable
	}
	return gap
}

// Reader reads one file.
type Reader struct {
	// File is the name that locations give.
	File string
	// Line is the number of the first line, where that is not 1.
	Line int
	// Object receives each object. Its Origin has a Locator, and Via is File.
	Object func(source.Object)
	// Authored is Origin.Authored of every object.
	Authored bool
	// Warn receives remarks on input that was read all the same. It may be nil.
	Warn func(text string)

	broken []*Error
	// text is the document in hand, and faults counts its errors.
	text   []byte
	faults int
}

var startsAsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*["}]`)

// Read reads the whole stream. It goes on after a broken YAML document, and returns all that is wrong.
func (r *Reader) Read(ctx context.Context, in io.Reader) []*Error {
	size := source.BufferSize(in)
	buffered := bufio.NewReaderSize(source.Text(in), size)
	start, _ := buffered.Peek(1024) // An error comes again with the next read.
	var err error
	switch {
	case bytes.HasPrefix(start, []byte(lfsPointer)):
		err = errLFSPointer
	case startsAsJSON.Match(start):
		err = r.readJSON(ctx, buffered)
	default:
		err = r.readYAML(ctx, buffered, max(r.Line, 1))
	}
	if err != nil {
		r.begin(nil)
		r.fail(0, err)
	}
	return r.broken
}

func (r *Reader) begin(document []byte) {
	r.text = document
	r.faults = 0
}

func (r *Reader) fail(line int, err error) {
	failure, placed := errors.AsType[*Error](err)
	if !placed {
		failure = r.errorAt(line, source.Cause(err))
		failure.Syntax = errors.Is(err, errKeyNotText) || errors.Is(err, errVariableType)
	}
	// A List may have a fault in each item.
	const mostFaults = 10
	r.faults++
	if r.faults > mostFaults {
		return
	}
	failure.Document = bytes.Clone(r.text)
	r.broken = append(r.broken, failure)
}

func (r *Reader) errorAt(line int, why string) *Error {
	return &Error{Location: ident.Location{File: r.File, Line: line}, Why: why}
}

func (r *Reader) failAt(o source.Object, err error) { r.fail(o.Origin.Locate(nil, 0).Line, err) }

func (r *Reader) warn(line int, text string) {
	if r.Warn != nil {
		r.Warn(r.errorAt(line, text).Error())
	}
}
