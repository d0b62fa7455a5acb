package gitops

import (
	"crypto/sha256"
	"path"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/named"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/laxjson"
)

// ownInputs is the spec and the data in a text of the object, under a name. Nobody may add to it, since the clusters of
// a repository and the sides of a gate mostly have the same objects, and share it.
func (o *Object) ownInputs(parsed *cache.Shared, of string, text []byte) *source.Inputs {
	type key struct {
		of, group, kind string
		text            source.Digest
	}
	return cache.Once(parsed, key{of, o.kind.Group, o.kind.Name, sha256.Sum256(text)}, func() *source.Inputs {
		var fields struct {
			Spec       map[string]any `json:"spec,omitempty"`
			Data       map[string]any `json:"data,omitempty"`
			StringData any            `json:"stringData,omitempty"`
		}
		own := new(source.Inputs).Of(of)
		if laxjson.Unmarshal(text, &fields) != nil {
			own.Text(text)
		}
		dropTimingFields(fields.Spec, "", o.kind.timingFields)
		dropComments(fields.Data)
		return own.Value(fields)
	})
}

// withNamedFiles adds to a gap's inputs every file that the object's own fields among them name.
func (o *Object) withNamedFiles(in *source.Inputs) *source.Inputs {
	isElsewhere := func(address string) bool {
		ours, sure := o.IsThisRepository(address)
		return sure && !ours
	}
	if o.Renderer == nil {
		return in
	}
	search := &named.Search{Finder: o.Renderer.Finder(), WithCode: true}
	for _, text := range in.Done().Texts {
		if text.Of == "" && text.Form == api.ContentInput {
			search.Spec([]byte(text.Text), isElsewhere)
		}
	}
	return search.AddTo(in)
}

// dropTimingFields deletes the fields below a place of a spec that match a pattern, and the mappings which that leaves empty.
// It also takes the comments out of values that are written as a text.
func dropTimingFields(value any, at string, patterns []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropTimingFields(item, at, patterns)
		}
	case map[string]any:
		for key, child := range value {
			field := path.Join(at, key)
			matches := func(pattern string) bool {
				matched, _ := path.Match(pattern, field) // The patterns are constants.
				return matched
			}
			if text, isText := child.(string); isText && key == "values" {
				value[key] = string(source.WithoutComments("values.yaml", []byte(text)))
			}
			mapping, _ := child.(map[string]any)
			hadFields := len(mapping) > 0
			if key != "values" && key != "valuesObject" {
				dropTimingFields(child, field, patterns)
			}
			if slices.ContainsFunc(patterns, matches) || hadFields && len(mapping) == 0 {
				delete(value, key)
			}
		}
	}
}

// dropComments takes the comments out of the YAML files in a ConfigMap's data.
func dropComments(data map[string]any) {
	for name, value := range data {
		if text, isText := value.(string); isText && source.IsYAML(name) {
			data[name] = string(source.WithoutComments(name, []byte(text)))
		}
	}
}
