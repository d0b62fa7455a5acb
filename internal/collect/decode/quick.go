package decode

import (
	"cmp"
	"hash/maphash"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/jsonscan"
)

// Decoding is a large part of reading a cluster, and most of each object is passed over. This file fills a struct from
// a cursor, which does that quickly. It takes only what is plainly well typed, which is all that an API server writes,
// and leaves the rest to the general decoder. BenchmarkInventory, in collect, measures it.

// quickly decodes valid JSON into what target points at. After false, target is in no defined state.
func quickly(text []byte, target any) bool {
	value := reflect.ValueOf(target).Elem()
	fill := fillerOf(value.Type())
	d, _ := decoders.Get().(*decoder)
	defer decoders.Put(d)
	return fill != nil && fill.from(d, text, value)
}

type decoder struct {
	jsonscan.Cursor
	// names holds short texts by their hash. Objects repeat the same few names, which the inventory then holds once.
	names [4096]string
	// unquoted is room for a string, and common for a pod's spec.
	unquoted, common []byte
}

var (
	decoders = sync.Pool{New: func() any { return new(decoder) }}
	seed     = maphash.MakeSeed()
)

// text takes a name or a string.
func (d *decoder) text() (string, bool) {
	const longestName = 128
	raw, isText := d.Text(&d.unquoted)
	if len(raw) > longestName {
		return string(raw), isText
	}
	name := &d.names[maphash.Bytes(seed, raw)%uint64(len(d.names))]
	if *name != string(raw) {
		*name = string(raw)
	}
	return *name, isText
}

// filler takes the next value and sets one of a Go type. It is false where the JSON has another type.
type filler func(d *decoder, to reflect.Value) bool

func (fill filler) unlessNull(d *decoder, to reflect.Value) bool {
	if d.Peek() == 'n' {
		d.Value()
		to.SetZero()
		return true
	}
	return fill(d, to)
}

// from fills from another text, and leaves the cursor where it is.
func (fill filler) from(d *decoder, text []byte, to reflect.Value) bool {
	outer := d.Cursor
	d.Cursor = jsonscan.NewCursor(text)
	filled := fill.unlessNull(d, to)
	d.Cursor = outer
	return filled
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
		return mapFiller((*decoder).text)
	case kind == reflect.Map && t.Elem() == reflect.TypeFor[struct{}]():
		return mapFiller((*decoder).anyMapping)
	case kind == reflect.Pointer && fillerOf(t.Elem()) != nil:
		return pointerFiller(fillerOf(t.Elem()))
	case kind == reflect.Slice && fillerOf(t.Elem()) != nil:
		return sliceFiller(fillerOf(t.Elem()))
	}
	return nil
}

func fillText(d *decoder, to reflect.Value) bool {
	text, isText := d.text()
	to.SetString(text)
	return isText
}

func fillBool(d *decoder, to reflect.Value) bool {
	value := d.Value()
	to.SetBool(string(value) == "true")
	return to.Bool() || string(value) == "false"
}

func fillInt(d *decoder, to reflect.Value) bool {
	value, err := strconv.Atoi(string(d.Value()))
	to.SetInt(int64(value))
	return err == nil
}

// mapFiller is for a map whose values are taken by take.
func mapFiller[Value any](take func(*decoder) (Value, bool)) filler {
	return func(d *decoder, to reflect.Value) bool {
		if !to.IsNil() || !d.Enter('{') { // The general decoder knows what a key that stands twice means.
			return false
		}
		entries := map[string]Value{}
		for d.More() {
			key, isText := d.text()
			value, isValue := take(d)
			if !isText || !isValue {
				return false
			}
			entries[key] = value
		}
		to.Set(reflect.ValueOf(entries)) // A FieldSet takes a plain map.
		return true
	}
}

func (d *decoder) anyMapping() (struct{}, bool) {
	isMapping := d.Peek() == '{'
	d.Value()
	return struct{}{}, isMapping
}

func pointerFiller(fill filler) filler {
	return func(d *decoder, to reflect.Value) bool {
		if to.IsNil() {
			to.Set(reflect.New(to.Type().Elem()))
		}
		return fill(d, to.Elem())
	}
}

func sliceFiller(fill filler) filler {
	return func(d *decoder, to reflect.Value) bool {
		if !to.IsNil() || !d.Enter('[') {
			return false
		}
		for i := 0; d.More(); i++ {
			to.Grow(1)
			to.SetLen(i + 1)
			if !fill.unlessNull(d, to.Index(i)) {
				return false
			}
		}
		if to.IsNil() {
			to.Set(reflect.MakeSlice(to.Type(), 0, 0))
		}
		return true
	}
}

// sharedFiller is for a map or a slice with the tag `decode:"shared"`, which nobody may change. Objects that follow
// each other and spell it alike get the same one.
func sharedFiller(fill filler) filler {
	var recent cache.Results[uint64, reflect.Value]
	return func(d *decoder, to reflect.Value) bool {
		written := d.Value()
		shared := recent.Of(maphash.Bytes(seed, written), func() reflect.Value {
			first := reflect.New(to.Type()).Elem()
			if !fill.from(d, written, first) {
				return reflect.Value{}
			}
			return first
		})
		if !shared.IsValid() || !to.IsNil() {
			return false
		}
		to.Set(shared)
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
			fill := fillerOf(field.Type)
			if field.Tag.Get("decode") == "shared" {
				fill = sharedFiller(fill)
			}
			members = append(members, member{name: cmp.Or(name, field.Name), index: field.Index, fill: fill})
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
	return func(d *decoder, to reflect.Value) bool {
		isWellTyped := d.Enter('{')
		for isWellTyped && d.More() {
			name, isText := d.Text(&d.unquoted)
			if m := memberNamed(members, name); m != nil {
				isWellTyped = m.fill.unlessNull(d, to.FieldByIndex(m.index))
			} else {
				d.Value()
				isWellTyped = isText
			}
		}
		return isWellTyped
	}
}

func memberNamed(members []member, name []byte) *member {
	for i := range members {
		if members[i].name == string(name) {
			return &members[i]
		}
	}
	return nil
}
