package manifest

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/util/laxjson"
)

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// typeOf reads only as far as it must: apiVersion and kind nearly always come first.
func typeOf(object []byte) (apiVersion, kind string) {
	var first opening
	return first.typeOf(object)
}

// opening is how an object starts, up to its type. The items of a List nearly all start alike.
type opening struct {
	text             []byte
	apiVersion, kind string
}

func (o *opening) typeOf(object []byte) (apiVersion, kind string) {
	if o.apiVersion != "" && o.kind != "" && bytes.HasPrefix(object, o.text) {
		return o.apiVersion, o.kind
	}
	dec, _ := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(dec)
	dec.Reset(bytes.NewBuffer(object), laxjson.Options)
	_, err := dec.ReadToken()
	for err == nil && (apiVersion == "" || kind == "") && dec.PeekKind() == '"' {
		token, _ := dec.ReadToken()
		switch name := token.String(); {
		case name == "apiVersion" && dec.PeekKind() == '"':
			token, err = dec.ReadToken()
			apiVersion = token.String()
		case name == "kind" && dec.PeekKind() == '"':
			token, err = dec.ReadToken()
			kind = token.String()
		default:
			err = dec.SkipValue()
		}
	}
	*o = opening{text: object[:dec.InputOffset()], apiVersion: apiVersion, kind: kind}
	return apiVersion, kind
}
