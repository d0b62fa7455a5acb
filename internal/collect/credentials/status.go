package credentials

import (
	"bytes"

	"secret-audit/internal/source"
)

// status searches what a controller has written into an object. That often repeats the spec, and repeats itself in
// a history, so each value counts once.
func (x *inspection) status() {
	o := x.object
	// Of the built-in kinds, only the messages of pods and workloads have free text: a termination message can be the end of a log.
	hasFreeText := isResource(o.Type) || o.Pod != nil && bytes.Contains(o.Source.JSON, []byte(`"message"`))
	if !hasFreeText {
		return
	}
	values := x.valuesAt(source.Path{"status"})
	if len(values) == 0 {
		return
	}
	elsewhere := map[string]bool{}
	for _, c := range x.facts.Candidates {
		elsewhere[c.value] = true
	}
	type keyedValue struct{ key, value string }
	seen := map[keyedValue]bool{}
	for _, v := range values {
		keyed := keyedValue{v.Path[len(v.Path)-1], v.Text}
		if !elsewhere[v.Text] && !seen[keyed] {
			x.keep(leafField(InStatus, v), v)
		}
		seen[keyed] = true
	}
}
