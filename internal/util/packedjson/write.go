package packedjson

import (
	"encoding/binary"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Write packs what json.Marshal makes of a value.
func Write(w io.Writer, value any, options ...json.Options) error {
	body, err := pack(value, options...)
	if err != nil {
		return err
	}
	shapes, err := pack(body.shapes)
	if err != nil {
		return err
	}
	if err := shapes.writeTo(w); err != nil {
		return err
	}
	return body.writeTo(w)
}

// packer makes one block from JSON text.
type packer struct {
	in          *jsontext.Decoder
	text, heads []byte
	stringIndex map[string]int
	shapes      [][]string
	// shapeIndex has each shape by its quoted names, with commas between them.
	shapeIndex map[string]int
	// names holds the quoted names so far of each object that is open. unquoted is room for one string.
	names, unquoted []byte
}

// pack reads the text while it is written, so that the whole of it is never in memory.
func pack(value any, options ...json.Options) (*packer, error) {
	reader, writer := io.Pipe()
	defer reader.Close() //nolint:errcheck // Closing a pipe does not fail.
	go func() { writer.CloseWithError(json.MarshalWrite(writer, value, options...)) }()
	p := &packer{
		in:          jsontext.NewDecoder(reader, jsontext.AllowDuplicateNames(true)), // Marshal has refused them.
		stringIndex: map[string]int{},
		shapeIndex:  map[string]int{},
	}
	return p, p.addValue()
}

func (p *packer) writeTo(w io.Writer) error {
	var sizes []byte
	for _, size := range []int{len(p.stringIndex), len(p.text), len(p.heads)} {
		sizes = binary.AppendUvarint(sizes, uint64(size)) //nolint:gosec // No length is negative.
	}
	for _, part := range [][]byte{sizes, p.text, p.heads} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) addHead(t tag, number int) { p.insertHead(len(p.heads), t, number) }

// insertHead is for an array or an object, whose head is known only after its parts have been added.
func (p *packer) insertHead(at int, t tag, number int) {
	var room [binary.MaxVarintLen64]byte
	head := binary.AppendUvarint(room[:0], uint64(number)<<tagBits|uint64(t)) //nolint:gosec // No number is negative.
	p.heads = slices.Insert(p.heads, at, head...)
}

func (p *packer) addValue() error {
	switch p.in.PeekKind() {
	case '[':
		return p.addArray()
	case '{':
		return p.addObject()
	}
	value, err := p.in.ReadValue()
	if err != nil {
		return err
	}
	switch value.Kind() {
	case 'n':
		p.addHead(constant, nullConstant)
	case 'f':
		p.addHead(constant, falseConstant)
	case 't':
		p.addHead(constant, trueConstant)
	case '"':
		p.unquoted, err = jsontext.AppendUnquote(p.unquoted[:0], value)
		p.addString(p.unquoted)
	default:
		p.addNumber(value)
	}
	return err
}

func (p *packer) addNumber(spelling []byte) {
	if number, err := strconv.ParseUint(string(spelling), 10, strconv.IntSize-tagBits); err == nil {
		p.addHead(natural, int(number))
		return
	}
	p.addHead(numeral, 0)
	p.addString(spelling)
}

func (p *packer) addString(text []byte) {
	if index, isOld := p.stringIndex[string(text)]; isOld {
		p.addHead(oldString, index)
		return
	}
	p.stringIndex[string(text)] = len(p.stringIndex)
	p.text = append(p.text, text...)
	p.addHead(newString, len(text))
}

// addParts calls add for each element of an array or member of an object.
func (p *packer) addParts(closing jsontext.Kind, add func() error) error {
	if _, err := p.in.ReadToken(); err != nil {
		return err
	}
	for p.in.PeekKind() != closing {
		if err := add(); err != nil {
			return err
		}
	}
	_, err := p.in.ReadToken()
	return err
}

func (p *packer) addArray() error {
	start, count := len(p.heads), 0
	err := p.addParts(']', func() error {
		count++
		return p.addValue()
	})
	p.insertHead(start, array, count)
	return err
}

func (p *packer) addObject() error {
	start, firstName := len(p.heads), len(p.names)
	err := p.addParts('}', func() error {
		name, err := p.in.ReadValue()
		if err != nil {
			return err
		}
		if len(p.names) > firstName {
			p.names = append(p.names, ',')
		}
		p.names = append(p.names, name...)
		return p.addValue()
	})
	if err != nil {
		return err
	}
	shape, err := p.shapeOf(p.names[firstName:])
	p.names = p.names[:firstName]
	p.insertHead(start, object, shape)
	return err
}

func (p *packer) shapeOf(quotedNames []byte) (int, error) {
	if index, isOld := p.shapeIndex[string(quotedNames)]; isOld {
		return index, nil
	}
	var names []string
	err := json.Unmarshal([]byte("["+string(quotedNames)+"]"), &names)
	p.shapeIndex[string(quotedNames)] = len(p.shapes)
	p.shapes = append(p.shapes, names)
	return len(p.shapes) - 1, err
}
