package credentials

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/collect/credentials/text"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/source"
	"secret-audit/internal/util/laxjson"
)

// Rancher cuts the strings of its copy to this many bytes.
const rancherCut = 64

// annotations keeps the values in annotations that the object's body does not hold too.
func (x *inspection) annotations() {
	o := x.object
	own := len(x.facts.Candidates)
	x.annotationsOf(o.Meta.Annotations, nil)
	switch {
	case o.Pod != nil && len(o.Pod.Path) > 0:
		x.annotationsOf(o.Pod.Meta.Annotations, o.Pod.Path)
	case o.Type.Kind == "SealedSecret":
		if sealed, err := decode.Fields[struct {
			Spec struct {
				Template decode.Pod `json:"template"`
			} `json:"spec"`
		}](o.Source); err == nil {
			x.annotationsOf(sealed.Spec.Template.Meta.Annotations, source.Path{"spec", "template"})
		}
	}
	found := x.facts.Candidates[own:]
	if !slices.ContainsFunc(found, func(c Candidate) bool { return c.Kind.Literal() }) {
		return
	}
	held := x.bodyValues(x.facts.Candidates[:own])
	kept := x.facts.Candidates[:own]
	for _, c := range found {
		id := c.value[:min(len(c.value), rancherCut)]
		if !held[id] || !c.Kind.Literal() {
			kept = append(kept, c)
		}
	}
	x.facts.Candidates = kept
}

func (x *inspection) annotationsOf(annotations map[string]string, holder source.Path) {
	for i, key := range sortedKeys(annotations) {
		path := slices.Concat(holder, source.Path{"metadata", "annotations", key})
		at := entryField(InAnnotation, strings.Join(path[:len(path)-1], "."), key, i, path)
		content := x.decoded(at, annotations[key])
		if x.facts.Secret != nil && x.applied(at, content) {
			continue
		}
		x.scan(at, content)
	}
}

// bodyValues gathers the starts of the values that stand outside the object's own annotations.
func (x *inspection) bodyValues(own []Candidate) map[string]bool {
	held := map[string]bool{}
	add := func(value string) { held[value[:min(len(value), rancherCut)]] = true }
	for _, c := range own {
		if c.Area != InSecret {
			add(c.value)
		}
	}
	var body map[string]jsontext.Value
	if x.facts.Secret != nil || laxjson.Unmarshal(x.object.Source.JSON, &body) != nil {
		return held
	}
	delete(body, "metadata")
	for key, value := range body {
		for _, v := range text.Entry(key, string(value)) {
			if !slices.ContainsFunc(v.Path, isAnnotationsKey) && x.object.Type.Kind != "SealedSecret" {
				add(v.Text)
			}
		}
	}
	return held
}

func isAnnotationsKey(key string) bool { return key == "annotations" }
