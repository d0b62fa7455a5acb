// Package laxjson reads JSON as the programs that wrote it would: a key may stand twice, and text need not be valid UTF-8.
package laxjson

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Options are the options of Unmarshal, for a decoder of one's own.
var Options = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Unmarshal decodes JSON. Where a key stands twice, the last wins.
func Unmarshal(text []byte, into any) error { return json.Unmarshal(text, into, Options) }

// Marshal encodes, with sorted keys, a value that was decoded from JSON or YAML. That cannot fail.
func Marshal(decoded any) []byte {
	text, _ := json.Marshal(decoded, Options, json.Deterministic(true))
	return text
}
