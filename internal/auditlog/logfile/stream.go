package logfile

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/util/laxjson"
)

// longestRecord bounds what is held of one event or wrapper. An API server takes no body over 3 MiB, and a wrapper
// may hold two, quoted.
const longestRecord = 16 << 20

var errTooLong = errors.New("the record is too long")

// boundedLines fails a decoder that would have to hold more than a record to get on.
type boundedLines struct {
	*lines
	json  *jsontext.Decoder
	given int64
}

func (b *boundedLines) Read(p []byte) (int, error) {
	if b.given-b.json.InputOffset() > longestRecord {
		return 0, errTooLong
	}
	n, err := b.lines.Read(p)
	b.given += int64(n)
	return n, err
}

// stream reads one JSON value of any size, and holds no more of it than one event at a time.
func (d *decoder) stream() {
	d.json.Reset(&boundedLines{lines: &d.lines, json: d.json}, laxjson.Options)
	if err := d.streamValue(); err != nil {
		d.cut()
		d.lines.skipLine()
		return
	}
	d.lines.at -= len(d.json.UnreadBuffer())
}

func (d *decoder) streamValue() error {
	switch d.json.PeekKind() {
	case '[':
		_, err := d.streamArray()
		return err
	case '{':
		return d.streamObject()
	}
	if err := d.json.SkipValue(); err != nil {
		return err
	}
	d.other()
	return nil
}

func (d *decoder) streamArray() (length int, err error) {
	if _, err := d.json.ReadToken(); err != nil {
		return 0, err
	}
	for ; d.json.PeekKind() != ']'; length++ {
		if err := d.streamValue(); err != nil {
			return 0, err
		}
	}
	_, err = d.json.ReadToken()
	return length, err
}

// streamObject goes into a batch's array, and gathers the other members into a record that is read as a line is.
func (d *decoder) streamObject() error {
	if _, err := d.json.ReadToken(); err != nil {
		return err
	}
	record, batch := []byte{'{'}, -1
	for d.json.PeekKind() != '}' {
		token, err := d.json.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		if slices.Contains(batchKeys, name) && d.json.PeekKind() == '[' {
			batch, err = d.streamArray()
		} else {
			record, err = d.appendMember(record, name)
		}
		if err != nil {
			return err
		}
	}
	if _, err := d.json.ReadToken(); err != nil {
		return err
	}
	record = append(record, '}')
	if batch < 0 {
		d.text(record, 0)
	} else if rest, err := d.cell.ParseBytes(record); err == nil {
		d.checkWhole(rest, batch)
	}
	return nil
}

func (d *decoder) appendMember(record []byte, name string) ([]byte, error) {
	// The body of a list can be of any size.
	if name == "requestObject" || name == "responseObject" {
		return record, d.json.SkipValue()
	}
	value, err := d.json.ReadValue()
	if err != nil {
		return nil, err
	}
	if len(record)+len(value) > longestRecord {
		return nil, errTooLong
	}
	if len(record) > 1 {
		record = append(record, ',')
	}
	record, err = jsontext.AppendQuote(record, name)
	return append(append(record, ':'), value...), err
}
