package credentials

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/laxjson"
	"secret-audit/internal/util/lists"
)

// isResource reports whether objects of a type have a body of no fixed form. OpenShift once served its kinds in the core group.
func isResource(t kinds.Type) bool {
	return !t.Builtin() || slices.ContainsFunc([]string{"Template", "Route", "DeploymentConfig", "BuildConfig"}, t.Core)
}

// unsearched are the fields that hold nothing which a person wrote in clear.
var unsearched = []source.Path{{"sops"}, {"spec", "encryptedData"}}

// resource searches the body of a custom resource. That covers the values, parameters and substitutions of releases.
func (x *inspection) resource() {
	skipped := unsearched
	if x.object.Pod != nil {
		skipped = append(slices.Clip(skipped), x.object.Pod.Path)
	}
	if x.object.Type.Kind == "SealedSecret" {
		skipped = append(slices.Clip(skipped), source.Path{"spec", "template", "metadata"})
	}
	form := asBody
	if x.object.Source.Origin.Processed {
		skipped = append(slices.Clip(skipped), source.Path{"objects"})
		form = asTemplateBody
	}
	body := bodyOf(x.object.Source.JSON)
	// The resources that an operator makes by the thousand differ in little but their metadata and status.
	values := x.searched(searchedText{form, x.object.Type.Group + "/" + x.object.Type.Kind, string(body)}, func() []text.Value { return searchTree(body, skipped) })
	for _, v := range values {
		x.keep(leafField(InResource, v), v)
	}
}

// bodyOf is an object without its metadata and status, which are most of a live one and cost far less to pass over than to parse.
func bodyOf(object []byte) []byte {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), laxjson.Options)
	body := []byte{'{'}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() == '"' {
		var key, value jsontext.Value
		key, err = decoder.ReadValue()
		if err != nil || string(key) == `"metadata"` || string(key) == `"status"` {
			err = decoder.SkipValue()
			continue
		}
		if len(body) > 1 {
			body = append(body, ',')
		}
		body = append(append(body, key...), ':')
		value, err = decoder.ReadValue()
		body = append(body, value...)
	}
	return append(body, '}')
}

// InspectValues returns the facts of Helm values, which go by the name of their file.
func (in *Inspector) InspectValues(raw source.Object) *Facts {
	id := ident.Object{Kind: raw.Kind, Name: raw.Origin.Locate(nil, 0).File}
	x := &inspection{Inspector: in, object: &decode.Object{ID: id, Source: raw}, facts: &Facts{Object: id}}
	for _, v := range searchTree(raw.JSON, unsearched) {
		x.keep(leafField(InResource, v), v)
	}
	return x.finished()
}

func searchTree(body []byte, skipped []source.Path) []text.Value {
	root, _ := manifest.ParseJSON(body, 1) // It has been decoded already.
	if root == nil {
		return nil
	}
	for _, path := range skipped {
		remove(root, path)
	}
	return text.Tree(root)
}

func remove(root *yaml.Node, path source.Path) {
	field := manifest.Field(root, path...)
	if field != nil {
		*field = yaml.Node{Kind: yaml.MappingNode}
	}
}

func leafField(area Area, v text.Value) textField {
	field := strings.Join(lists.Map(v.Leaf.Keys, shownKey), ".")
	return textField{area: area, entry: field, field: field, path: v.Leaf.Steps, lines: v.Line > 1}
}
