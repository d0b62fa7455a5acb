package manifest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"secret-audit/internal/source"
	"secret-audit/internal/util/jsonscan"
)

type jsonReader struct {
	*Reader
	window *window
}

func (r *Reader) readJSON(ctx context.Context, in io.Reader) error {
	w := &window{in: in, line: max(r.Line, 1)}
	j := jsonReader{Reader: r, window: w}
	for {
		w.forget()
		var err error
		switch w.peek() {
		case '{':
			err = j.object(ctx)
		case '[':
			err = j.items(ctx, &list{})
		default:
			if errors.Is(w.unexpected(), jsonscan.ErrCut) {
				return nil // The stream has ended.
			}
			// JSON is YAML, so documents of both sorts may stand in one stream.
			return r.readYAML(ctx, io.MultiReader(bytes.NewReader(w.text), in), w.line)
		}
		if err != nil {
			return j.describe(err)
		}
	}
}

// describe places a fault of syntax where it stands, and any other at the start of the object in hand.
func (j jsonReader) describe(err error) error {
	why := source.Cause(err)
	switch {
	case errors.Is(err, jsonscan.ErrTooDeep):
		why = errTooDeep.Error()
		j.window.forget()
	case errors.Is(err, jsonscan.ErrCut), errors.Is(err, jsonscan.ErrCharacter):
		why = "not valid JSON: " + why
		j.window.forget()
	}
	return j.errorAt(j.window.line, why)
}

// object reads a top-level object. If it is a List, its items are handed on as they come.
func (j jsonReader) object(ctx context.Context) error {
	w := j.window
	w.forget()
	in, line := &list{}, w.line
	// head is the object up to where the window starts, without the items that have been handed on.
	var head []byte
	err := w.each('}', func() error {
		name, err := w.name()
		if err != nil {
			return err
		}
		if name == "items" && w.peek() == '[' && (in.kind == "" || isList(in.kind)) {
			head, err = j.streamItems(ctx, head, in)
			return err
		}
		value, err := w.value()
		isText := err == nil && value[0] == '"'
		switch {
		case name == "metadata" && err == nil:
			in.isListing = slices.ContainsFunc(w.checker.Members, func(m jsonscan.Member) bool { return string(m.Name) == "resourceVersion" })
		case name == "kind" && isText:
			in.kind = textOf(value)
		case name == "apiVersion" && isText:
			in.apiVersion = textOf(value)
		}
		return err
	})
	if err != nil {
		return err
	}
	if in.kind != "" && (head == nil || !isList(in.kind)) {
		whole := slices.Concat(head, w.text[:w.at])
		if _, err := w.checker.Check(whole); err != nil {
			return err
		}
		j.deliver(whole, line, &list{})
	}
	j.begin(nil)
	j.closeList(in, line)
	return ctx.Err()
}

// streamItems hands on the items of an object whose kind may still turn out to be no List, and adds the rest of it to head.
func (j jsonReader) streamItems(ctx context.Context, head []byte, in *list) ([]byte, error) {
	w := j.window
	head = append(head, w.text[:w.at]...)
	if len(head) > MaxObjectSize {
		return nil, errTooLarge
	}
	err := j.items(ctx, in)
	if err == nil {
		w.forget()
	}
	return append(head, "[]"...), err
}

func (j jsonReader) items(ctx context.Context, in *list) error {
	w := j.window
	return w.each(']', func() error {
		w.peek()
		w.forget()
		value, err := w.value()
		if err == nil && value[0] == '{' {
			j.deliver(value, w.line, in)
		}
		return errors.Join(err, ctx.Err())
	})
}

// deliver hands on an object that starts at a line. It must be the value that the window's checker has seen last.
func (j jsonReader) deliver(object []byte, line int, in *list) {
	j.begin(object)
	if j.window.checker.Repeats {
		// Duplicate keys are rare, and take YAML's slower way.
		root, _ := ParseJSON(object, line) // It has been checked.
		slow := &pass{Reader: j.Reader, doc: &document{}, reading: asKubectl}
		slow.take(root, in)
		return
	}
	top := outlineFrom(j.window.checker.Members)
	j.item(top.object(object, jsonLocator(j.File, line, object)), top.hasItems, in)
}
