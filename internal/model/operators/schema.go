package operators

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/laxjson"
	"secret-audit/internal/util/lists"
)

// Schema is the part of an OpenAPI schema that a verdict rests on. Descriptions are left out, since many copies of a
// definition lack them, and a kind must get one verdict from all.
type Schema struct {
	Type       string             `json:"type"`
	Properties map[string]*Schema `json:"properties"`
	Items      *Schema            `json:"items"`
	Values     *Schema            `json:"additionalProperties"`
	// Open is set where the server keeps fields that Properties does not list.
	Open bool `json:"x-kubernetes-preserve-unknown-fields"`
	// Embedded is set for a whole Kubernetes object.
	Embedded bool `json:"x-kubernetes-embedded-resource"`
	// Ref and AllOf lead to another schema of an API server's document. A CustomResourceDefinition has no references.
	Ref   string    `json:"$ref"`
	AllOf []*Schema `json:"allOf"`
	// For is set in an API server's document, on the schema of a whole kind.
	For []groupKind `json:"x-kubernetes-group-version-kind"`
	// Judged stands for a schema that a renderer has left out. Its name is JudgedField. It can only add choices, so
	// nothing is gained by writing it into a definition.
	Judged inventory.Choices `json:"x-secret-audit-choices"`
}

// JudgedField is the JSON name of Schema.Judged.
const JudgedField = "x-secret-audit-choices"

// UnmarshalJSONFrom takes what is no mapping, such as `additionalProperties: true`, for a schema that allows anything.
func (s *Schema) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind != '{' {
		s.Open = kind != 'f'
		return decoder.SkipValue()
	}
	type fields Schema
	return json.UnmarshalDecode(decoder, (*fields)(s))
}

// JudgeJSON is Judge for a schema's text. Nothing is known of one that does not parse.
func JudgeJSON(text []byte) inventory.Choices {
	var schema Schema
	if laxjson.Unmarshal(text, &schema) != nil {
		return 0
	}
	return Judge(&schema, nil)
}

// Kinds lists the kinds that a schema of an API server's document is for.
func (s *Schema) Kinds() []kinds.Type {
	if s == nil {
		return nil
	}
	return lists.Map(s.For, func(k groupKind) kinds.Type { return kinds.Type(k) })
}

type groupKind struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
}

// Widen makes the schema fit one more decoded JSON value. It takes the value's keys, and none of its text.
func (s *Schema) Widen(value any) {
	switch v := value.(type) {
	case string:
		s.Type = "string"
	case []any:
		if s.Items == nil {
			s.Items = &Schema{}
		}
		for _, item := range v {
			s.Items.Widen(item)
		}
	case map[string]any:
		if s.Properties == nil {
			s.Properties = make(map[string]*Schema, len(v))
		}
		for key, child := range v {
			if s.Properties[key] == nil {
				s.Properties[key] = &Schema{}
			}
			s.Properties[key].Widen(child)
		}
	}
}

// Components holds the schemas of an API server's OpenAPI document by name.
type Components map[string]*Schema

// resolve follows a schema's reference, if it has one.
func (c Components) resolve(s *Schema) *Schema {
	if s == nil {
		return &Schema{}
	}
	ref := s.Ref
	if len(s.AllOf) == 1 && s.AllOf[0] != nil && ref == "" {
		ref = s.AllOf[0].Ref
	}
	if target := c[strings.TrimPrefix(ref, "#/components/schemas/")]; target != nil {
		return target
	}
	return s
}
