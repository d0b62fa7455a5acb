package decode

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/util/laxjson"
	"secret-audit/internal/util/lists"
	"secret-audit/internal/util/redact"
)

// FieldError says that a field has the wrong type. It never quotes the field's value.
type FieldError struct {
	Kind     string
	Field    string
	Want     string
	Location ident.Location
}

func (e *FieldError) Error() string { return e.Kind + ": " + e.Field + " must be " + e.Want }

var lenient = json.JoinOptions(laxjson.Options, json.WithUnmarshalers(json.UnmarshalFromFunc(decodeLeniently)))

// Fields decodes the fields of raw that T names. A number or a boolean may stand
// for text, and a ${VARIABLE} for anything. Any other mismatch is a *FieldError.
func Fields[T any](raw source.Object) (*T, error) {
	fields := new(T)
	if quickly(raw.JSON, fields) {
		return fields, nil
	}
	fields = new(T)
	if laxjson.Unmarshal(raw.JSON, fields) == nil {
		return fields, nil
	}
	fields = new(T)
	err := json.Unmarshal(raw.JSON, fields, lenient)
	if err == nil {
		return fields, nil
	}
	failure := &FieldError{Kind: raw.Kind, Field: "the object", Want: "valid JSON"}
	var path source.Path
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok && mismatch.GoType != nil {
		path = slices.Collect(mismatch.JSONPointer.Tokens())
		failure.Field = cmp.Or(shown(path), failure.Field)
		failure.Want = describe(mismatch.GoType)
		if wrong, ok := errors.AsType[wrongType](err); ok {
			failure.Want = describe(wrong.Type)
		}
	}
	failure.Location = raw.Origin.Locate(path, 0)
	return nil, failure
}

// shown writes a path, whose keys may be those of data or of annotations.
func shown(path source.Path) string {
	return strings.Join(lists.Map(path, func(key string) string { return redact.Name(key, redact.Withheld) }), ".")
}

// wrongType carries the type that was wanted, which the decoder's own error loses on its way through decodeLeniently.
type wrongType struct{ reflect.Type }

func (wrongType) Error() string { return "wrong type" }

// decodeLeniently decodes the scalars that Fields tolerates, and leaves the rest to the default.
func decodeLeniently(dec *jsontext.Decoder, target any) error {
	next := dec.PeekKind()
	text, wantsText := target.(*string)
	switch {
	case wantsText && (next == '0' || next == 't' || next == 'f'):
		value, err := dec.ReadValue()
		*text = string(value)
		return err
	case !wantsText && next == '"' && reflect.TypeOf(target).Elem().Kind() != reflect.Pointer:
		token, err := dec.ReadToken()
		if err == nil && !strings.Contains(token.String(), "${") {
			return wrongType{reflect.TypeOf(target)}
		}
		return err
	}
	return errors.ErrUnsupported
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	default:
		return "a mapping"
	}
}
