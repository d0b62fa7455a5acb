package packedjson

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/util/cache"
)

var (
	// ErrDamaged is for input that is no packed value, or none of the type that is wanted.
	ErrDamaged = errors.New("the packed value is cut short or corrupt")
	// ErrTooLarge is for input that unpacks to more than the limit.
	ErrTooLarge = errors.New("the packed value is too large")
)

// Value is a packed value that has been read. Several can be unpacked at once.
type Value struct{ body unpacker }

// Read takes one value from a stream. limit bounds the bytes of the input and of what it unpacks to, together.
// A string counts each time that it is used.
func Read(r *bufio.Reader, limit int) (*Value, error) {
	u := &unpacker{room: limit}
	var shapes [][]string
	u.readBlock(r)
	u.unpackBlock(&shapes)
	if u.take(len(shapes), reflect.TypeFor[shape]().Size()) {
		u.shapes = make([]shape, len(shapes))
		for i, names := range shapes {
			u.shapes[i].names = names
		}
	}
	u.readBlock(r)
	return &Value{*u}, u.err
}

// Unpack fills the zero value that a pointer leads to, as json.Unmarshal would. But it calls no method of a type, and
// fills only the fields that have a name in their json tag, and those of embedded structs. Call it once.
func (v *Value) Unpack(pointer any) error {
	v.body.unpackBlock(pointer)
	return v.body.err
}

// unpacker reads the blocks of one value. After its first error, every head reads as null.
type unpacker struct {
	// text and heads are what is left of the block.
	text, heads string
	strings     []string
	shapes      []shape
	fields      cache.Map[reflect.Type, map[string][]int]
	// room is what is left of the limit.
	room  int
	depth int
	err   error
}

func (u *unpacker) fail(err error) {
	if u.err == nil {
		u.err = err
	}
	u.heads = ""
}

// check fails unless something holds of the input, and reports whether the reading can go on.
func (u *unpacker) check(holds bool) bool {
	if !holds {
		u.fail(ErrDamaged)
	}
	return u.err == nil
}

// take counts some items against the limit, and reports whether the reading can go on.
func (u *unpacker) take(count int, size uintptr) bool {
	if count > u.room {
		u.fail(ErrTooLarge)
		return false
	}
	u.room -= count * int(size)
	if u.room < 0 {
		u.fail(ErrTooLarge)
	}
	return u.err == nil
}

func (u *unpacker) readBlock(r *bufio.Reader) {
	stringCount, textSize, headsSize := u.readSize(r), u.readSize(r), u.readSize(r)
	u.text = u.readBytes(r, textSize)
	u.heads = u.readBytes(r, headsSize)
	if u.check(stringCount <= len(u.heads)) && u.take(stringCount, reflect.TypeFor[string]().Size()) {
		u.strings = make([]string, 0, stringCount)
	}
}

func (u *unpacker) unpackBlock(pointer any) {
	u.fill(reflect.ValueOf(pointer).Elem())
	u.check(u.text == "" && u.heads == "")
}

func (u *unpacker) readSize(r *bufio.Reader) int {
	size, err := binary.ReadUvarint(r)
	if !u.check(err == nil && size < 1<<(strconv.IntSize-1)) {
		return 0
	}
	return int(size) //nolint:gosec // It fits.
}

func (u *unpacker) readBytes(r io.Reader, size int) string {
	if !u.take(size, 1) {
		return ""
	}
	const trustedSize = 32 << 20 // Beyond this, the room grows as the bytes come.
	var bytes strings.Builder
	bytes.Grow(min(size, trustedSize))
	_, err := io.CopyN(&bytes, r, int64(size))
	if !u.check(err == nil) {
		return ""
	}
	return bytes.String()
}

func (u *unpacker) nextHead() (tag, int) {
	var head uint64
	for i := range min(len(u.heads), binary.MaxVarintLen64) {
		head |= uint64(u.heads[i]&0x7f) << (7 * i)
		if u.heads[i] < 0x80 && head>>tagBits < 1<<(strconv.IntSize-tagBits) {
			u.heads = u.heads[i+1:]
			return tag(head & (1<<tagBits - 1)), int(head >> tagBits)
		}
	}
	u.fail(ErrDamaged)
	return constant, nullConstant
}

// fill reads the next value.
func (u *unpacker) fill(v reflect.Value) {
	t, number := u.nextHead()
	u.fillFrom(t, number, v)
}

// untypedAs has the type that each tag gets in an interface.
var untypedAs = [1 << tagBits]reflect.Type{
	constant:  reflect.TypeFor[bool](),
	natural:   reflect.TypeFor[float64](),
	numeral:   reflect.TypeFor[float64](),
	newString: reflect.TypeFor[string](),
	oldString: reflect.TypeFor[string](),
	array:     reflect.TypeFor[[]any](),
	object:    reflect.TypeFor[map[string]any](),
}

func (u *unpacker) fillFrom(t tag, number int, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String && (t == newString || t == oldString):
		v.SetString(u.stringOf(t, number))
	case kind == reflect.Struct && t == object:
		u.fillStruct(number, v)
	case kind == reflect.Slice && t == array:
		u.fillSlice(number, v)
	case kind == reflect.Map && t == object:
		u.fillMap(number, v)
	case t == constant && number == nullConstant:
	case kind == reflect.Bool && t == constant && number <= trueConstant:
		v.SetBool(number == trueConstant)
	case kind == reflect.Pointer:
		v.Set(u.newValue(t, number, v.Type().Elem()))
	case kind == reflect.Interface && untypedAs[t] != nil:
		v.Set(u.newValue(t, number, untypedAs[t]).Elem())
	case t == natural && v.CanInt() && !v.OverflowInt(int64(number)):
		v.SetInt(int64(number))
	case t == natural:
		u.fillNumber(strconv.Itoa(number), v)
	case t == numeral:
		u.fillNumber(u.stringOf(u.nextHead()), v)
	default:
		u.fail(ErrDamaged)
	}
}

// newValue gives a pointer to the value that a head starts. Only a pointer or an interface lets a value nest without end.
func (u *unpacker) newValue(t tag, number int, of reflect.Type) reflect.Value {
	const deepest = 1000
	pointer := reflect.New(of)
	u.depth++
	if u.check(u.depth <= deepest) && u.take(1, of.Size()) {
		u.fillFrom(t, number, pointer.Elem())
	}
	u.depth--
	return pointer
}

func (u *unpacker) stringOf(t tag, number int) string {
	var text string
	switch {
	case t == oldString && number < len(u.strings):
		text = u.strings[number]
	case t == newString && number <= len(u.text) && len(u.strings) < cap(u.strings) && utf8.ValidString(u.text[:number]):
		text, u.text = u.text[:number], u.text[number:]
		u.strings = append(u.strings, text)
	default:
		u.fail(ErrDamaged)
	}
	u.take(len(text), 1)
	return text
}

func (u *unpacker) fillNumber(spelling string, v reflect.Value) {
	isNumber := v.CanInt() || v.CanUint() || v.CanFloat()
	u.check(isNumber && json.Unmarshal([]byte(spelling), v.Addr().Interface()) == nil)
}

func (u *unpacker) fillSlice(count int, v reflect.Value) {
	if !u.check(count <= len(u.heads)) || !u.take(count, v.Type().Elem().Size()) {
		return
	}
	if count == 0 {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return
	}
	v.Grow(count)
	v.SetLen(count)
	for i := range count {
		u.fill(v.Index(i))
	}
}

func (u *unpacker) fillMap(shape int, v reflect.Value) {
	if !u.check(shape < len(u.shapes) && v.Type().Key().Kind() == reflect.String) {
		return
	}
	const leastSlots = 8
	names := u.shapes[shape].names
	key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	if !u.take(len(names)+leastSlots, key.Type().Size()+element.Type().Size()) {
		return
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), len(names)))
	for _, name := range names {
		u.take(len(name), 1)
		key.SetString(name)
		element.SetZero()
		u.fill(element)
		v.SetMapIndex(key, element)
	}
}

func (u *unpacker) fillStruct(shape int, v reflect.Value) {
	if !u.check(shape < len(u.shapes)) {
		return
	}
	for _, path := range u.pathsOf(&u.shapes[shape], v.Type()) {
		if path == nil {
			var unknown any
			u.fill(reflect.ValueOf(&unknown).Elem())
			continue
		}
		field := v
		for _, i := range path {
			field = field.Field(i)
		}
		u.fill(field)
	}
}
