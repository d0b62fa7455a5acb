package credentials

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/source"
	"secret-audit/internal/util/laxjson"
)

// valuesAt searches one field of the object, whatever its form, and parses nothing else. Each value's Leaf starts at the object's root.
func (x *inspection) valuesAt(path source.Path) []text.Value {
	part := fieldOf(x.object.Source.JSON, path)
	if !text.WorthSearching(string(part)) {
		return nil
	}
	for _, key := range slices.Backward(path) {
		part = slices.Concat([]byte(`{"`+key+`":`), part, []byte("}"))
	}
	return x.searched(searchedText{as: asBody, content: string(part)}, func() []text.Value { return searchTree(part, nil) })
}

// fieldOf is the JSON of a field, or nil where the object lacks it.
func fieldOf(object []byte, path source.Path) []byte {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), laxjson.Options)
	for _, key := range path {
		if !enter(decoder, key) {
			return nil
		}
	}
	value, _ := decoder.ReadValue() // The object has been decoded already.
	return value
}

// enter moves a decoder from the start of a mapping to the value of one of its keys.
func enter(decoder *jsontext.Decoder, key string) bool {
	start, err := decoder.ReadToken()
	if err != nil || start.Kind() != '{' {
		return false
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadValue()
		if err == nil && string(name[1:len(name)-1]) == key {
			return true
		}
		if err != nil || decoder.SkipValue() != nil {
			return false
		}
	}
	return false
}
