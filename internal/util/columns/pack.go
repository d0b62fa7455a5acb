package columns

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"slices"

	"secret-audit/internal/util/lists"
)

// Pack stores what a pointer points at. Equal values give equal tables, if the same of their pointers are equal.
func Pack(value any) Table {
	p := packer{texts: []string{""}, indexes: map[string]int{"": 0}, columns: map[string]*writer{}}
	whole := reflect.ValueOf(value).Elem()
	p.writerOf(whole.Type(), "")(whole)
	table := Table{Texts: p.texts, Columns: map[string][]byte{}}
	for name, column := range p.columns {
		if slices.ContainsFunc(column.written, func(b byte) bool { return b != 0 }) {
			table.Columns[name] = column.written
		}
	}
	return table
}

type packer struct {
	texts   []string
	indexes map[string]int
	columns map[string]*writer
}

type writer struct {
	written []byte
	last    int64
}

func (w *writer) add(number int64) {
	w.written = binary.AppendVarint(w.written, number-w.last)
	w.last = number
}

func (p *packer) indexOf(text string) int64 {
	index, isKnown := p.indexes[text]
	if !isKnown {
		index = len(p.texts)
		p.indexes[text] = index
		p.texts = append(p.texts, text)
	}
	return int64(index)
}

// writerOf gives the function that adds a value of a type to a column, and to its further columns.
func (p *packer) writerOf(t reflect.Type, name string) func(reflect.Value) {
	if t.Kind() == reflect.Struct {
		return p.structWriter(t, name)
	}
	column := &writer{}
	p.columns[name] = column
	switch t.Kind() {
	case reflect.Bool:
		return func(v reflect.Value) { column.add(bit[v.Bool()]) }
	case reflect.Int, reflect.Int64:
		return func(v reflect.Value) { column.add(v.Int()) }
	case reflect.String:
		return func(v reflect.Value) { column.add(p.indexOf(v.String())) }
	case reflect.Slice:
		return sliceWriter(column, p.writerOf(t.Elem(), name+ofItems))
	case reflect.Map:
		return mapWriter(column, p.writerOf(t.Key(), name+ofKeys), p.writerOf(t.Elem(), name+ofValues))
	case reflect.Pointer:
		return pointerWriter(column, p.writerOf(t.Elem(), name+ofTarget))
	default:
		panic("columns: " + name + " has the type " + t.String())
	}
}

var bit = map[bool]int64{true: 1}

func (p *packer) structWriter(t reflect.Type, name string) func(reflect.Value) {
	fields := fieldsOf(t, name)
	writers := lists.Map(fields, func(f field) func(reflect.Value) { return p.writerOf(f.Type, f.column) })
	return func(v reflect.Value) {
		for i, write := range writers {
			write(v.Field(fields[i].Index[0]))
		}
	}
}

func sliceWriter(lengths *writer, writeItem func(reflect.Value)) func(reflect.Value) {
	return func(v reflect.Value) {
		lengths.add(int64(v.Len()))
		for i := range v.Len() {
			writeItem(v.Index(i))
		}
	}
}

func mapWriter(lengths *writer, writeKey, writeValue func(reflect.Value)) func(reflect.Value) {
	return func(v reflect.Value) {
		lengths.add(int64(v.Len()))
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			writeKey(key)
			writeValue(v.MapIndex(key))
		}
	}
}

// pointerWriter numbers the distinct pointers from 1.
func pointerWriter(numbers *writer, writeTarget func(reflect.Value)) func(reflect.Value) {
	known := map[uintptr]int64{0: 0}
	return func(v reflect.Value) {
		if _, isKnown := known[v.Pointer()]; !isKnown {
			known[v.Pointer()] = int64(len(known))
			writeTarget(v.Elem())
		}
		numbers.add(known[v.Pointer()])
	}
}
