package manifest

import (
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/source"
	"secret-audit/internal/util/laxjson"
)

// isTemplate reports whether an object is an OpenShift Template. Old ones have no group.
func isTemplate(o source.Object) bool {
	return o.Kind == "Template" && (o.APIVersion == "template.openshift.io/v1" || o.APIVersion == "v1")
}

type template struct {
	Metadata struct {
		ResourceVersion string `json:"resourceVersion"`
	} `json:"metadata"`
	Parameters []struct {
		Name  string         `json:"name"`
		Value jsontext.Value `json:"value"`
	} `json:"parameters"`
}

const (
	// Such as "${{REPLICAS}}", which gives a value of any type.
	typedParameter = `"\$\{\{(\w+)\}\}"`
	// Such as ${NAME}, anywhere in a string.
	textParameter = `\$\{(\w+)\}`
)

var parameter = regexp.MustCompile(typedParameter + `|` + textParameter)

// process takes a Template's objects as `oc process` would give them with no arguments.
// A parameter without a default stays as it is written, like one of Flux's variables.
// It returns the Template's origin, which says whether that was done.
func (r *Reader) process(o source.Object, depth int) source.Origin {
	var t template
	_ = laxjson.Unmarshal(o.JSON, &t) // A Template of another shape still has its objects read.
	if !r.Authored && t.Metadata.ResourceVersion != "" {
		return o.Origin // One that a cluster stores is an offer in its catalogue, and deploys nothing.
	}
	defaults := map[string]string{}
	for _, p := range t.Parameters {
		var text string
		if laxjson.Unmarshal(p.Value, &text) != nil {
			text = string(p.Value)
		}
		defaults[p.Name] = text
	}
	size := len(o.JSON)
	o.JSON = parameter.ReplaceAllFunc(o.JSON, func(use []byte) []byte {
		if size > MaxObjectSize {
			return use
		}
		filled := fill(use, defaults)
		size += len(filled)
		return filled
	})
	if size > MaxObjectSize {
		r.failAt(o, errTooLarge)
		return o.Origin
	}
	o.Origin.Processed = true
	o.Origin.Chart = o.Origin.Locate(nil, 0).String()
	r.children(o, "objects", &list{depth: depth + 1})
	return o.Origin
}

// fill gives the JSON that takes the place of one use of a parameter.
func fill(use []byte, defaults map[string]string) []byte {
	names := parameter.FindSubmatch(use)
	typed := names[1] != nil
	value := defaults[string(names[1])+string(names[2])]
	quoted, _ := jsontext.AppendQuote(nil, value) // It mends invalid UTF-8, and only then reports an error.
	switch {
	case value == "":
		return use
	case !typed:
		return quoted[1 : len(quoted)-1]
	case jsontext.Value(value).IsValid():
		return []byte(value)
	}
	return quoted
}
