package iam

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/laxjson"
)

// record is one mapping of a file: a whole document, or an item of a list.
type record struct {
	json []byte
	at   ident.Location
	// verbatim is set where json is the file's own text, so that its lines are the file's.
	verbatim bool
	// searched is how far find has got, and line the number of lines before that.
	searched, line int
}

func (r *record) unknown() error {
	return fmt.Errorf("%s: this is of no known shape. %s", r.at, knownShapes)
}

func (r *record) fault(text string) error { return fmt.Errorf("%s: %s", r.at, text) }

// decode rewords the parser's error, which may quote the input.
func (r *record) decode(into any) error {
	err := json.Unmarshal(r.json, into, laxjson.Options, json.MatchCaseInsensitiveNames(true))
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok {
		field := strings.Join(slices.Collect(mismatch.JSONPointer.Tokens()), ".")
		return r.fault("the field " + field + " is not of the type that the cloud's command prints")
	} else if err != nil {
		return r.unknown()
	}
	return nil
}

// find gives the place of the next string with some text, or else that of the record.
func (r *record) find(text string) ident.Location {
	i := bytes.Index(r.json[r.searched:], []byte(`"`+text+`"`))
	if i < 0 || !r.verbatim {
		return r.at
	}
	r.line += bytes.Count(r.json[r.searched:r.searched+i], []byte("\n"))
	r.searched += i + 1
	return ident.Location{File: r.at.File, Line: r.at.Line + r.line}
}

// jsonRecords takes one value after another, as a loop that appends to a file leaves them.
func jsonRecords(f File) ([]*record, error) {
	var records []*record
	counted, line := 0, 1
	lineAt := func(offset int) int {
		offset = max(counted, min(offset, len(f.Text)))
		line += bytes.Count(f.Text[counted:offset], []byte("\n"))
		counted = offset
		return line
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(f.Text), laxjson.Options)
	for {
		var value jsontext.Value
		var err error
		if next := decoder.PeekKind(); next == '[' && decoder.StackDepth() == 0 || next == ']' {
			_, err = decoder.ReadToken() // The items of a list are the records.
		} else if value, err = decoder.ReadValue(); err == nil {
			at := ident.Location{File: f.Name, Line: lineAt(int(decoder.InputOffset()) - len(value))}
			records = append(records, &record{json: value.Clone(), at: at, verbatim: true})
		}
		syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, fmt.Errorf("%s:%d: the JSON is cut short: run the export again", f.Name, lineAt(len(f.Text)))
		case isSyntax:
			return nil, fmt.Errorf("%s:%d: this is not valid JSON", f.Name, lineAt(int(syntax.ByteOffset)))
		case errors.Is(err, io.EOF):
			return records, nil
		case err != nil:
			return nil, fmt.Errorf("%s: this is not valid JSON", f.Name)
		}
	}
}

// yamlRecords is for gcloud, which prints YAML unless it is told otherwise.
func yamlRecords(f File) ([]*record, error) {
	var records []*record
	unknown := fmt.Errorf("%s: this is of no known shape. %s", f.Name, knownShapes)
	decoder := yaml.NewDecoder(bytes.NewReader(f.Text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) && len(records) > 0 {
			return records, nil
		} else if err != nil || len(document.Content) == 0 {
			return nil, unknown
		}
		items := document.Content
		if items[0].Kind == yaml.SequenceNode {
			items = items[0].Content
		}
		for _, item := range items {
			if item.Tag == "!!null" {
				continue
			}
			var value any
			err := item.Decode(&value)
			text, unfit := json.Marshal(value, laxjson.Options)
			if err != nil || unfit != nil {
				return nil, unknown
			}
			records = append(records, &record{json: text, at: ident.Location{File: f.Name, Line: item.Line}})
		}
	}
}
