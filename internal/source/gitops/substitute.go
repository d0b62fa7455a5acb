package gitops

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/go-json-experiment/json"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

type postBuild struct {
	Substitute map[string]any `json:"substitute"`
	From       []struct {
		reference `json:",embed"`
		Optional  bool `json:"optional"`
	} `json:"substituteFrom"`
}

// hasVariables is false while a Kustomization names a ConfigMap of variables that has not been seen.
func (q *Queue) hasVariables(o *object) bool {
	var spec struct {
		PostBuild postBuild `json:"postBuild"`
	}
	_ = json.Unmarshal(o.Spec, &spec, lenient) // Following it reports a spec that cannot be read.
	for _, from := range spec.PostBuild.From {
		if from.Kind == kinds.ConfigMap && q.sourceOf(o, from.reference) == nil {
			return false
		}
	}
	return true
}

// variables leaves out those of Secrets: put into a name, their values would be printed.
func (q *Queue) variables(o *object, p *postBuild) map[string]string {
	all := map[string]string{}
	for _, from := range p.From {
		if found := q.sourceOf(o, from.reference); found != nil {
			maps.Copy(all, found.Data)
		}
	}
	for name, value := range p.Substitute {
		text, isText := value.(string)
		if !isText {
			written, _ := json.Marshal(value) // It was decoded from JSON.
			text = string(written)
		}
		all[name] = text
	}
	return all
}

// Such as ${NAME}, and $${NAME}, which is no variable.
var plainVariable = regexp.MustCompile(`\$+\{\w+\}`)

// substitute does what postBuild does. A variable with no known value and no default stays as it is written.
func (q *Queue) substitute(o *object, p *postBuild, built *source.Batch) {
	if p == nil || len(p.Substitute)+len(p.From) == 0 {
		return
	}
	variables := q.variables(o, p)
	built.Objects = slices.Clone(built.Objects)
	for i := range built.Objects {
		target := &built.Objects[i]
		if !bytes.Contains(target.JSON, []byte("${")) || optsOut(target.JSON) {
			continue
		}
		if text, err := substituted(target.JSON, variables); err == nil {
			target.JSON = text
		} else {
			at := target.Origin.Locate(nil, 0)
			built.Gap(api.Gap{
				What:     "the variables of a " + target.Kind + " in " + at.File,
				Reason:   api.Unrendered,
				Why:      "they could not be substituted, so the object was read as it is written",
				Hint:     "correct them, or write $${ for a literal ${",
				Location: at,
				Inputs:   []source.Digest{sha256.Sum256(target.JSON)},
			})
		}
	}
}

func optsOut(object []byte) bool {
	const key = "kustomize.toolkit.fluxcd.io/substitute"
	var fields struct {
		Metadata struct {
			Labels      map[string]any `json:"labels"`
			Annotations map[string]any `json:"annotations"`
		} `json:"metadata"`
	}
	_ = json.Unmarshal(object, &fields, lenient) // The audit reports metadata of another shape.
	return fields.Metadata.Labels[key] == "disabled" || fields.Metadata.Annotations[key] == "disabled"
}

// substituted works on the object's YAML, as Flux does, so that a value may become a number or a list.
func substituted(object []byte, variables map[string]string) ([]byte, error) {
	text, err := yaml.JSONToYAML(object)
	if err != nil {
		return nil, err
	}
	guarded := plainVariable.ReplaceAllStringFunc(string(text), func(use string) string {
		if _, known := variables[strings.Trim(use, "${}")]; known || strings.Count(use, "$")%2 == 0 {
			return use
		}
		return "$" + use
	})
	filled, err := envsubst.Eval(guarded, func(name string) (string, bool) { return strings.ReplaceAll(variables[name], "\n", ""), true })
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON([]byte(filled))
}
