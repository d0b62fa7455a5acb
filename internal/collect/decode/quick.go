package decode

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/valyala/fastjson"
)

// Decoding is a large part of reading a cluster. fastjson parses without allocating, but has no way into a struct, so
// this file copies its tree into one. It takes only what is plainly well typed, which is all that an API server writes,
// and leaves the rest to the general decoder. See docs/performance.md.

// quickly decodes valid JSON into what target points at. After false, target is in no defined state.
func quickly(text []byte, target any) bool {
	value := reflect.ValueOf(target).Elem()
	fill := fillerOf(value.Type())
	// The two libraries mend broken characters in different ways.
	if fill == nil || !utf8.Valid(text) || hasSurrogate(text) {
		return false
	}
	d, _ := decoders.Get().(*decoder)
	defer decoders.Put(d)
	root, err := d.parser.ParseBytes(text)
	return err == nil && fill.unlessNull(d, root, value)
}

func hasSurrogate(text []byte) bool {
	_, rest, found := bytes.Cut(text, []byte(`\u`))
	return found && (bytes.HasPrefix(rest, []byte("d")) || bytes.HasPrefix(rest, []byte("D")) ||
		bytes.Contains(rest, []byte(`\ud`)) || bytes.Contains(rest, []byte(`\uD`)))
}

type decoder struct {
	parser fastjson.Parser
	// names holds short texts by their hash. Objects repeat the same few names, which the inventory then holds once.
	names [4096]string
	// arena and room serve specFiller.
	arena fastjson.Arena
	room  []byte
}

var (
	decoders = sync.Pool{New: func() any { return new(decoder) }}
	seed     = maphash.MakeSeed()
)

func (d *decoder) text(raw []byte) string {
	const longestName = 128
	if len(raw) > longestName {
		return string(raw)
	}
	name := &d.names[maphash.Bytes(seed, raw)%uint64(len(d.names))]
	if *name != string(raw) {
		*name = string(raw)
	}
	return *name
}

// filler sets a value of one Go type, and is false where the JSON has another type.
type filler func(d *decoder, from *fastjson.Value, to reflect.Value) bool

func (fill filler) unlessNull(d *decoder, from *fastjson.Value, to reflect.Value) bool {
	if from.Type() == fastjson.TypeNull {
		to.SetZero()
		return true
	}
	return fill(d, from, to)
}

var fillers sync.Map

// fillerOf is nil for a type that holds anything but text, whole numbers and booleans.
func fillerOf(t reflect.Type) filler {
	cached, known := fillers.Load(t)
	if !known {
		cached, _ = fillers.LoadOrStore(t, newFiller(t))
	}
	fill, _ := cached.(filler)
	return fill
}

func newFiller(t reflect.Type) filler {
	switch kind := t.Kind(); {
	case kind == reflect.String:
		return fillText
	case kind == reflect.Bool:
		return fillBool
	case kind == reflect.Int:
		return fillInt
	case t == reflect.TypeFor[PodSpec]():
		return specFiller(structFiller(t))
	case kind == reflect.Struct:
		return structFiller(t)
	case t == reflect.TypeFor[map[string]string]():
		return fillTexts
	case kind == reflect.Map && t.Elem() == reflect.TypeFor[struct{}]():
		return fillSet
	case kind == reflect.Pointer && fillerOf(t.Elem()) != nil:
		return pointerFiller(fillerOf(t.Elem()))
	case kind == reflect.Slice && fillerOf(t.Elem()) != nil:
		return sliceFiller(fillerOf(t.Elem()))
	}
	return nil
}

func fillText(d *decoder, from *fastjson.Value, to reflect.Value) bool {
	raw, err := from.StringBytes()
	to.SetString(d.text(raw))
	return err == nil
}

func fillBool(_ *decoder, from *fastjson.Value, to reflect.Value) bool {
	value, err := from.Bool()
	to.SetBool(value)
	return err == nil
}

func fillInt(_ *decoder, from *fastjson.Value, to reflect.Value) bool {
	value, err := from.Int64()
	to.SetInt(value)
	return err == nil
}

func fillTexts(d *decoder, from *fastjson.Value, to reflect.Value) bool {
	object, err := from.Object()
	if err != nil || !to.IsNil() { // The general decoder knows what a key that stands twice means.
		return false
	}
	texts, ok := make(map[string]string, object.Len()), true
	object.Visit(func(key []byte, value *fastjson.Value) {
		raw, err := value.StringBytes()
		ok = ok && err == nil
		texts[d.text(key)] = d.text(raw)
	})
	to.Set(reflect.ValueOf(texts))
	return ok
}

func fillSet(d *decoder, from *fastjson.Value, to reflect.Value) bool {
	object, err := from.Object()
	if err != nil || !to.IsNil() {
		return false
	}
	set, ok := make(map[string]struct{}, object.Len()), true
	object.Visit(func(key []byte, value *fastjson.Value) {
		ok = ok && value.Type() == fastjson.TypeObject
		set[d.text(key)] = struct{}{}
	})
	to.Set(reflect.ValueOf(set)) // A FieldSet takes a plain map.
	return ok
}

func pointerFiller(fill filler) filler {
	return func(d *decoder, from *fastjson.Value, to reflect.Value) bool {
		if to.IsNil() {
			to.Set(reflect.New(to.Type().Elem()))
		}
		return fill(d, from, to.Elem())
	}
}

func sliceFiller(fill filler) filler {
	return func(d *decoder, from *fastjson.Value, to reflect.Value) bool {
		items, err := from.Array()
		if err != nil || !to.IsNil() {
			return false
		}
		if len(items) == 0 {
			to.Set(reflect.MakeSlice(to.Type(), 0, 0))
		}
		to.Grow(len(items))
		to.SetLen(len(items))
		for i, item := range items {
			if !fill.unlessNull(d, item, to.Index(i)) {
				return false
			}
		}
		return true
	}
}

// member is a field of a struct, or of one that it embeds.
type member struct {
	name  string
	index []int
	fill  filler
}

func membersOf(t reflect.Type) []member {
	var members []member
	for field := range t.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case option == "embed" || field.Anonymous && name == "":
			for _, inner := range membersOf(field.Type) {
				inner.index = append([]int{field.Index[0]}, inner.index...)
				members = append(members, inner)
			}
		case field.IsExported() && name != "-":
			members = append(members, member{name: cmp.Or(name, field.Name), index: field.Index, fill: fillerOf(field.Type)})
		}
	}
	return members
}

func structFiller(t reflect.Type) filler {
	members := membersOf(t)
	for _, m := range members {
		if m.fill == nil {
			return nil
		}
	}
	return func(d *decoder, from *fastjson.Value, to reflect.Value) bool {
		object, err := from.Object()
		ok := err == nil
		object.Visit(func(key []byte, value *fastjson.Value) {
			for i := range members {
				if m := &members[i]; m.name == string(key) {
					ok = ok && m.fill.unlessNull(d, value, to.FieldByIndex(m.index))
					return
				}
			}
		})
		return ok
	}
}
