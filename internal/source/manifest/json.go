package manifest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/ident"
	"secret-audit/internal/source"
)

var tolerant = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// tape remembers what has been read since the start of the object in hand, and so bounds its size and knows its line.
type tape struct {
	in   io.Reader
	kept bytes.Buffer
	// offset and line are those of the start of kept.
	offset int64
	line   int
}

func (t *tape) Read(p []byte) (int, error) {
	const ahead = 256 << 10
	if t.kept.Len() > MaxObjectSize+ahead {
		return 0, errTooLarge
	}
	n, err := t.in.Read(p[:min(len(p), ahead)])
	t.kept.Write(p[:n])
	return n, err
}

// upTo is what is kept of the text before an offset.
func (t *tape) upTo(offset int64) []byte { return t.kept.Bytes()[:offset-t.offset] }

// forget drops what lies before an offset.
func (t *tape) forget(offset int64) {
	n := min(max(offset-t.offset, 0), int64(t.kept.Len()))
	t.line += bytes.Count(t.kept.Next(int(n)), []byte("\n"))
	t.offset += n
}

type jsonReader struct {
	*Reader
	tape *tape
	dec  *jsontext.Decoder
}

func (r *Reader) readJSON(ctx context.Context, in io.Reader) error {
	j := jsonReader{Reader: r, tape: &tape{in: in, line: max(r.Line, 1)}}
	j.dec = jsontext.NewDecoder(j.tape, tolerant)
	for {
		var err error
		switch j.dec.PeekKind() {
		case '{':
			err = j.object(ctx)
		case '[':
			err = j.items(ctx, &list{})
		default:
			// JSON is YAML, so documents of both sorts may stand in one stream.
			j.tape.forget(j.dec.InputOffset())
			return r.readYAML(ctx, io.MultiReader(&j.tape.kept, in), j.tape.line)
		}
		if err != nil {
			return j.describe(err)
		}
	}
}

func (j jsonReader) describe(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return j.errorAt(j.tape.line, source.Cause(err))
	}
	j.tape.forget(syntax.ByteOffset)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return j.errorAt(j.tape.line, "not valid JSON: it ends too soon")
	case strings.Contains(syntax.Err.Error(), "max depth"):
		return j.errorAt(j.tape.line, errTooDeep.Error())
	}
	return j.errorAt(j.tape.line, "not valid JSON: an unexpected character")
}

// object reads a top-level object. If it is a List, its items are handed on as they come.
func (j jsonReader) object(ctx context.Context) error {
	if _, err := j.dec.ReadToken(); err != nil {
		return err
	}
	j.tape.forget(j.dec.InputOffset() - 1)
	in, line := &list{}, j.tape.line
	// head is the object up to where the tape starts, without the items that have been handed on.
	var head []byte
	for j.dec.PeekKind() != '}' {
		token, err := j.dec.ReadToken()
		if err != nil {
			return err
		}
		name, next := token.String(), j.dec.PeekKind()
		switch {
		case name == "items" && next == '[' && (in.kind == "" || isList(in.kind)):
			head, err = j.skipItems(ctx, head, in)
		case name == "kind" && next == '"':
			err = json.UnmarshalDecode(j.dec, &in.kind)
		case name == "apiVersion" && next == '"':
			err = json.UnmarshalDecode(j.dec, &in.apiVersion)
		default:
			err = j.dec.SkipValue()
		}
		if err != nil {
			return err
		}
	}
	if _, err := j.dec.ReadToken(); err != nil {
		return err
	}
	if in.kind != "" && (head == nil || !isList(in.kind)) {
		value := jsontext.Value(slices.Concat(head, j.tape.upTo(j.dec.InputOffset())))
		j.readValue(value, line, value.IsValid(jsontext.AllowInvalidUTF8(true)), &list{})
	}
	j.begin(nil)
	j.closeList(in, line)
	return ctx.Err()
}

// skipItems hands on the items of an object whose kind may still turn out to be no List, and adds the rest of it to head.
func (j jsonReader) skipItems(ctx context.Context, head []byte, in *list) ([]byte, error) {
	head = append(head, j.tape.upTo(j.dec.InputOffset())...)
	if len(head) > MaxObjectSize {
		return nil, errTooLarge
	}
	j.tape.forget(j.dec.InputOffset())
	err := j.items(ctx, in)
	j.tape.forget(j.dec.InputOffset())
	return append(head, ":[]"...), err
}

func (j jsonReader) items(ctx context.Context, in *list) error {
	if _, err := j.dec.ReadToken(); err != nil {
		return err
	}
	for j.dec.PeekKind() != ']' {
		value, unique, err := j.nextValue()
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		j.tape.forget(j.dec.InputOffset() - int64(len(value)))
		if value.Kind() == '{' {
			j.readValue(value, j.tape.line, unique, in)
		}
	}
	_, err := j.dec.ReadToken()
	return err
}

var uniqueNames = jsontext.AllowDuplicateNames(false)

// nextValue gives a copy of the next value, and whether its keys are unique. One pass does for nearly all.
func (j jsonReader) nextValue() (value jsontext.Value, unique bool, err error) {
	err = json.UnmarshalDecode(j.dec, &value, uniqueNames)
	if !errors.Is(err, jsontext.ErrDuplicateName) {
		return value, true, err
	}
	value, err = j.dec.ReadValue() // A failed read leaves the decoder where it was.
	return value.Clone(), false, err
}

// readValue hands on an object that starts at a line.
func (j jsonReader) readValue(value jsontext.Value, line int, unique bool, in *list) {
	j.begin(value)
	at := &jsonTree{file: j.File, line: line, text: value}
	if !unique {
		// Duplicate keys are rare, and take YAML's slower way.
		slow := &pass{Reader: j.Reader, doc: &document{}, reading: asKubectl}
		slow.take(at.parse(), in)
		return
	}
	o := source.Object{JSON: value, Origin: source.Origin{Locator: at}}
	o.APIVersion, o.Kind = typeOf(value)
	j.item(o, in)
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// typeOf reads only as far as it must: apiVersion and kind nearly always come first.
func typeOf(object []byte) (apiVersion, kind string) {
	dec, _ := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(dec)
	dec.Reset(bytes.NewBuffer(object), tolerant)
	_, err := dec.ReadToken()
	for err == nil && (apiVersion == "" || kind == "") && dec.PeekKind() == '"' {
		token, _ := dec.ReadToken()
		switch name := token.String(); {
		case name == "apiVersion" && dec.PeekKind() == '"':
			token, err = dec.ReadToken()
			apiVersion = token.String()
		case name == "kind" && dec.PeekKind() == '"':
			token, err = dec.ReadToken()
			kind = token.String()
		default:
			err = dec.SkipValue()
		}
	}
	return apiVersion, kind
}

// jsonTree locates the fields of a JSON object, which it parses only if it is asked about one.
type jsonTree struct {
	file string
	line int
	text []byte
	tree *Tree
}

// Locate implements source.Locator.
func (t *jsonTree) Locate(path source.Path, line int) ident.Location {
	if t.tree == nil && (len(path) == 0 || bytes.IndexByte(t.text, '\n') < 0) {
		return ident.Location{File: t.file, Line: t.line}
	}
	if t.tree == nil {
		t.tree = NewTree(t.file, t.parse())
	}
	return t.tree.Locate(path, line)
}

func (t *jsonTree) parse() *yaml.Node {
	root, _ := ParseJSON(t.text, t.line) // It has been read once already.
	return root
}

// ParseJSON reads a JSON value as YAML's nodes, numbering its first line as given.
// Unlike the YAML parser, it takes tabs and every JSON escape. It is false for anything but one valid value.
func ParseJSON(text []byte, line int) (*yaml.Node, bool) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), tolerant)
	top := &yaml.Node{}
	open, counted := []*yaml.Node{top}, int64(0)
	for {
		token, err := dec.ReadToken()
		if err != nil {
			if !errors.Is(err, io.EOF) || len(top.Content) != 1 {
				return nil, false
			}
			return top.Content[0], true
		}
		line += bytes.Count(text[counted:dec.InputOffset()], []byte("\n"))
		counted = dec.InputOffset()
		n, parent := &yaml.Node{Kind: yaml.ScalarNode, Line: line}, open[len(open)-1]
		switch token.Kind() {
		case '}', ']':
			open = open[:len(open)-1]
			continue
		case '{':
			n.Kind = yaml.MappingNode
			open = append(open, n)
		case '[':
			n.Kind = yaml.SequenceNode
			open = append(open, n)
		case '"':
			n.Value = token.String()
			n.Tag = "!!str"
			n.Style = yaml.DoubleQuotedStyle
		default:
			n.Value = token.String()
			n.Tag = n.ShortTag()
		}
		parent.Content = append(parent.Content, n)
	}
}
