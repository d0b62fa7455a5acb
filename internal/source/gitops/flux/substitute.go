package flux

import (
	"bytes"
	"maps"
	"regexp"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

type postBuild struct {
	Substitute     map[string]any     `json:"substitute"`
	SubstituteFrom []gitops.Reference `json:"substituteFrom"`
}

// hasVariables is false while a ConfigMap of variables has not been seen.
func (p *postBuild) hasVariables(o *gitops.Object) bool {
	for _, from := range p.SubstituteFrom {
		if from.Kind == kinds.ConfigMap && o.Find(from) == nil {
			return false
		}
	}
	return true
}

// variables leaves out those of Secrets: put into a name, their values would be printed.
func (p *postBuild) variables(o *gitops.Object) map[string]string {
	all := map[string]string{}
	for _, from := range p.SubstituteFrom {
		if found := o.Find(from); found != nil {
			maps.Copy(all, found.Data)
		}
	}
	for name, value := range p.Substitute {
		text, isText := value.(string)
		if !isText {
			text = string(laxjson.Marshal(value))
		}
		all[name] = text
	}
	return all
}

// apply substitutes the variables in what a Kustomization has built. A variable with no known value and no default stays as it is written.
func (p *postBuild) apply(o *gitops.Object, built *source.Batch) {
	if len(p.Substitute)+len(p.SubstituteFrom) == 0 {
		return
	}
	variables := p.variables(o)
	for i, target := range built.Objects {
		if !bytes.Contains(target.JSON, []byte("${")) || optsOut(target.JSON) {
			continue
		}
		text, err := substituted(target.JSON, variables)
		if err == nil {
			built.Objects[i].JSON = text
			continue
		}
		const (
			why  = "they could not be substituted, so the object was read as it is written"
			hint = "correct them, or write $${ for a literal ${"
		)
		at := target.Origin.Locate(nil, 0)
		built.Gap(source.Unrendered("the variables of a "+target.Kind+" in "+at.File, at, why, hint, new(source.Inputs).Exact(string(target.JSON))))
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
	_ = laxjson.Unmarshal(object, &fields) // The audit reports metadata of another shape.
	return fields.Metadata.Labels[key] == "disabled" || fields.Metadata.Annotations[key] == "disabled"
}

// Such as ${NAME}, and $${NAME}, which is no variable.
var plainVariable = regexp.MustCompile(`\$+\{\w+\}`)

// substituted works on the object's YAML, as Flux does, so that a value may become a number or a list.
func substituted(object []byte, variables map[string]string) ([]byte, error) {
	text, err := yaml.JSONToYAML(object)
	if err != nil {
		return nil, err
	}
	escaped := plainVariable.ReplaceAllStringFunc(string(text), func(use string) string {
		if _, known := variables[strings.Trim(use, "${}")]; known || strings.Count(use, "$")%2 == 0 {
			return use
		}
		return "$" + use
	})
	filled, err := envsubst.Eval(escaped, func(name string) (string, bool) { return strings.ReplaceAll(variables[name], "\n", ""), true })
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON([]byte(filled))
}
