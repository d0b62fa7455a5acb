package columns

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"secret-audit/internal/util/lists"
)

// Why a table cannot be unpacked.
var (
	ErrDamaged  = errors.New("its columns do not fit together")
	ErrTooLarge = errors.New("it takes too much memory")
)

// Unpack fills the zero value that a pointer points at, and passes over the columns that its type lacks.
// It takes the bytes that it needs from room, which several tables may share.
func (t Table) Unpack(value any, room *atomic.Int64) error {
	u := &unpacker{Table: t, room: room}
	whole := reflect.ValueOf(value).Elem()
	u.readerOf(whole.Type(), "")(whole)
	if u.failure == nil && slices.ContainsFunc(u.readers, func(r *reader) bool { return len(r.rest) > 0 }) {
		return ErrDamaged
	}
	return u.failure
}

type unpacker struct {
	Table
	readers []*reader
	room    *atomic.Int64
	failure error
}

type reader struct {
	*unpacker
	// rest is nil for a column that was left out.
	rest []byte
	last int64
}

func (r *reader) next() int64 {
	if r.rest == nil {
		return 0
	}
	difference, size := binary.Varint(r.rest)
	if size <= 0 {
		return r.fail(ErrDamaged)
	}
	r.rest = r.rest[size:]
	r.last += difference
	return r.last
}

// upTo is next for a number that must lie between 0 and most.
func (r *reader) upTo(most int) int {
	number := r.next()
	if number < 0 || number > int64(most) {
		number = r.fail(ErrDamaged)
	}
	return int(number)
}

// fail gives the number with which reading goes on. No further list has room, so it soon ends.
func (u *unpacker) fail(err error) int64 {
	u.failure = cmp.Or(u.failure, err)
	return 0
}

// reserve takes the room for some values, and gives their count, or 0 where there is none.
func (u *unpacker) reserve(count int, size uintptr) int {
	needed := int64(count) * int64(max(size, 1)) //nolint:gosec // No type has 2³² bytes.
	if u.failure != nil || needed > 0 && u.room.Add(-needed) < 0 {
		return int(u.fail(ErrTooLarge))
	}
	return count
}

// readerOf gives the function that takes the next value of a type from a column, and from its further columns.
func (u *unpacker) readerOf(t reflect.Type, name string) func(reflect.Value) {
	if t.Kind() == reflect.Struct {
		return u.structReader(t, name)
	}
	column := &reader{unpacker: u, rest: u.Columns[name]}
	u.readers = append(u.readers, column)
	switch t.Kind() {
	case reflect.Bool:
		return func(v reflect.Value) { v.SetBool(column.upTo(1) == 1) }
	case reflect.Int, reflect.Int64:
		return func(v reflect.Value) { v.SetInt(column.next()) }
	case reflect.String:
		return column.readText
	case reflect.Slice:
		return column.sliceReader(t, u.readerOf(t.Elem(), name+ofItems))
	case reflect.Map:
		return column.mapReader(t, u.readerOf(t.Key(), name+ofKeys), u.readerOf(t.Elem(), name+ofValues))
	case reflect.Pointer:
		return column.pointerReader(t, u.readerOf(t.Elem(), name+ofTarget))
	default:
		panic("columns: " + name + " has the type " + t.String())
	}
}

func (r *reader) readText(v reflect.Value) {
	if index := r.upTo(len(r.Texts) - 1); index > 0 {
		v.SetString(r.Texts[index])
	}
}

// structReader leaves out the fields that have no column, which are most.
func (u *unpacker) structReader(t reflect.Type, name string) func(reflect.Value) {
	names := slices.Collect(maps.Keys(u.Columns))
	fields := slices.DeleteFunc(fieldsOf(t, name), func(f field) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, f.column) })
	})
	readers := lists.Map(fields, func(f field) func(reflect.Value) { return u.readerOf(f.Type, f.column) })
	return func(v reflect.Value) {
		for i, read := range readers {
			read(v.Field(fields[i].Index[0]))
		}
	}
}

func (r *reader) sliceReader(t reflect.Type, readItem func(reflect.Value)) func(reflect.Value) {
	size := t.Elem().Size()
	return func(v reflect.Value) {
		length := r.reserve(r.upTo(math.MaxInt32), size)
		if length == 0 {
			return
		}
		v.Grow(length)
		v.SetLen(length)
		v.SetCap(length)
		for i := range length {
			readItem(v.Index(i))
		}
	}
}

func (r *reader) mapReader(t reflect.Type, readKey, readValue func(reflect.Value)) func(reflect.Value) {
	const smallestMap = 8
	key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
	return func(v reflect.Value) {
		length := r.reserve(r.upTo(math.MaxInt32), smallestMap*(t.Key().Size()+t.Elem().Size()))
		if length == 0 {
			return
		}
		v.Set(reflect.MakeMapWithSize(t, length))
		for range length {
			key.SetZero()
			value.SetZero()
			readKey(key)
			readValue(value)
			v.SetMapIndex(key, value)
		}
	}
}

func (r *reader) pointerReader(t reflect.Type, readTarget func(reflect.Value)) func(reflect.Value) {
	known := []reflect.Value{reflect.Zero(t)}
	return func(v reflect.Value) {
		number := r.upTo(len(known))
		if number == len(known) {
			r.reserve(1, t.Elem().Size())
			known = append(known, reflect.New(t.Elem()))
			readTarget(known[number].Elem())
		}
		v.Set(known[number])
	}
}
