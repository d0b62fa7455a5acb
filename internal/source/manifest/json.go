package manifest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/source"
	"secret-audit/internal/util/laxjson"
)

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
	last *opening
}

func (r *Reader) readJSON(ctx context.Context, in io.Reader) error {
	j := jsonReader{Reader: r, last: &opening{}, tape: &tape{in: in, line: max(r.Line, 1)}}
	j.dec = jsontext.NewDecoder(j.tape, laxjson.Options)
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
	at := newJSONTree(j.File, line, value)
	if !unique {
		// Duplicate keys are rare, and take YAML's slower way.
		slow := &pass{Reader: j.Reader, doc: &document{}, reading: asKubectl}
		slow.take(at.parse(), in)
		return
	}
	o := source.Object{JSON: value, Origin: source.Origin{Locator: at}}
	o.APIVersion, o.Kind = j.last.typeOf(value)
	j.item(o, in)
}
