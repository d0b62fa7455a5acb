package report

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
)

func writeJSON(w io.Writer, doc api.Document, _ Options) error {
	list, ok := doc.(*api.AccessList)
	if !ok {
		return marshal(w, doc)
	}
	// Its one list of entries is written as they are made.
	return marshal(w, list, json.WithMarshalers(json.MarshalToFunc(func(enc *jsontext.Encoder, _ []api.Access) error {
		if err := enc.WriteToken(jsontext.BeginArray); err != nil {
			return err
		}
		for entries := range list.Entries(api.Fold{}) {
			for i := range entries {
				if err := json.MarshalEncode(enc, &entries[i]); err != nil {
					return err
				}
			}
		}
		return enc.WriteToken(jsontext.EndArray)
	})))
}

func marshal(w io.Writer, value any, options ...json.Options) error {
	enc := jsontext.NewEncoder(escaping{w}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(enc, value, append(options, json.Deterministic(true))...)
}

// escaping writes as escapes the control characters that JSON lets stand in a string. An encoder writes whole tokens.
type escaping struct{ io.Writer }

func (e escaping) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; {
		i := indexUnsafe(rest)
		if i < 0 {
			_, err := e.Writer.Write(rest)
			return len(text), err
		}
		r := bytes.Runes(rest[i:min(len(rest), i+4)])[0]
		if _, err := fmt.Fprintf(e.Writer, `%s\u%04x`, rest[:i], r); err != nil {
			return 0, err
		}
		rest = rest[i+len(string(r)):]
	}
	return len(text), nil
}

// indexUnsafe decodes only what is not ASCII, since nearly all of a large report is.
func indexUnsafe(text []byte) int {
	for i, b := range text {
		if b < unicode.MaxASCII || !utf8.RuneStart(b) {
			continue
		}
		if r, _ := utf8.DecodeRune(text[i:]); render.Unsafe(r) {
			return i
		}
	}
	return -1
}
