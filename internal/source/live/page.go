package live

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/laxjson"
)

// page is one reply to a list request.
type page struct {
	Kind string `json:"kind"`
	Meta struct {
		Continue string `json:"continue"`
	} `json:"metadata"`
	Items   []jsontext.Value `json:"items"`
	Columns []struct {
		Name string `json:"name"`
	} `json:"columnDefinitions"`
	Rows []struct {
		Cells  []jsontext.Value `json:"cells"`
		Object struct {
			Meta jsontext.Value `json:"metadata"`
		} `json:"object"`
	} `json:"rows"`

	// wire stands for Items in a page that came as protobuf. Each is decoded into room in its turn.
	wire [][]byte
	room message
	// first is set on the page that a list starts with, or starts again with.
	first bool
}

func (p *page) decode(body []byte) error {
	*p = page{}
	if bytes.HasPrefix(body, []byte(protobufMagic)) {
		return p.decodeProtobuf(body)
	}
	if err := laxjson.Unmarshal(body, p); err != nil {
		return err
	}
	if p.Kind != "Table" && !strings.HasSuffix(p.Kind, "List") {
		return errCut
	}
	for _, row := range p.Rows {
		if len(row.Object.Meta) == 0 {
			return errCut
		}
		item := append([]byte(`{"metadata":`), row.Object.Meta...)
		for i, column := range p.Columns {
			if column.Name == "Type" && i < len(row.Cells) {
				item = append(append(item, `,"type":`...), row.Cells[i]...)
			}
		}
		p.Items = append(p.Items, append(item, '}'))
	}
	return nil
}

// items gives the page's objects as JSON.
func (p *page) items(yield func(jsontext.Value, error) bool) {
	for _, item := range p.Items {
		if !yield(item, nil) {
			return
		}
	}
	for _, item := range p.wire {
		if !yield(p.toJSON(item)) {
			return
		}
	}
}

// keyOf is what the server sorts a list by.
func keyOf(item []byte) string {
	var id struct {
		Meta ident.Scope `json:"metadata"`
	}
	_ = laxjson.Unmarshal(item, &id) // The page has been checked.
	return id.Meta.Namespace + "/" + id.Meta.Name
}
