package argocd

import (
	"context"
	"errors"
	"maps"

	"dario.cat/mergo"
	"github.com/go-json-experiment/json/jsontext"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/source"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

type applicationSetSpec struct {
	Generators    []jsontext.Value `json:"generators"`
	Template      template         `json:"template"`
	GoTemplate    bool             `json:"goTemplate"`
	TemplatePatch string           `json:"templatePatch"`
}

// template is an Application in which any text may hold actions, so that it has no type until it is filled.
type template = map[string]any

// row is the parameters that a generator gives for one Application. Their shape is the user's.
type row = map[string]any

// applicationSet is an ApplicationSet that is being expanded.
type applicationSet struct {
	*gitops.Object
	spec applicationSetSpec
	// selectors are those of the clusters generators that were computed, and applied holds the cluster Secrets that they saw.
	selectors []rowSelector
	applied   sets.Set[*gitops.Object]
}

func renderApplicationSet(ctx context.Context, o *gitops.Object) {
	s := &applicationSet{Object: o, applied: sets.New[*gitops.Object]()}
	if !o.Decode(&s.spec) {
		return
	}
	var generated source.Batch
	for _, generator := range s.spec.Generators {
		applications, err := s.applications(ctx, generator)
		if err != nil && !errors.Is(err, errNoClusters) {
			o.Gap(failureOf(err), o.Inputs())
		}
		for _, application := range applications {
			maps.Copy(application, template{"apiVersion": group + "/v1alpha1", "kind": "Application"})
			gitops.Embedded{Outer: o.Origin, Namespace: o.Namespace, Sink: &generated}.Object(ctx, application, "spec", "template")
		}
	}
	if len(s.selectors) > 0 {
		o.Finally(s.reportClusters)
	}
	o.DeployGenerated(&generated)
}

// failureError says that what a generator reads cannot be had, and how to get it.
type failureError struct{ *gitops.Failure }

func (e failureError) Error() string { return e.Why }

func failureOf(err error) *gitops.Failure {
	if unread, ok := errors.AsType[failureError](err); ok {
		return unread.Failure
	}
	return &gitops.Failure{Why: err.Error()}
}

var errTemplatePatch = errors.New("its templatePatch fails, and its Applications were rendered without it")

// applications are those of one generator. With errTemplatePatch, it gives them all the same.
func (s *applicationSet) applications(ctx context.Context, generator jsontext.Value) ([]template, error) {
	rows, own, err := s.generate(ctx, generator, 0)
	if err != nil {
		return nil, err
	}
	// The generator's own template wins, where its fields are not empty.
	if mergo.Merge(&own, s.spec.Template) != nil || len(own) == 0 {
		return nil, errors.New("it has no template")
	}
	applications, err := fillEach(ctx, s, own, rows)
	if err != nil || s.spec.TemplatePatch == "" {
		return applications, err
	}
	patches, err := fillEach(ctx, s, s.spec.TemplatePatch, rows)
	if err != nil {
		return applications, errTemplatePatch
	}
	for i, patch := range patches {
		var patched template
		text, err := mergePatch(laxjson.Marshal(applications[i]), []byte(patch))
		if err != nil || laxjson.Unmarshal(text, &patched) != nil {
			return applications, errTemplatePatch
		}
		applications[i] = patched
	}
	return applications, nil
}

// mergePatch applies a YAML merge patch to a JSON document. An Application's lists have no merge keys, so
// this is also what a strategic merge patch does to one.
func mergePatch(document, patch []byte) ([]byte, error) {
	patch, err := yaml.YAMLToJSON(patch)
	if err != nil || string(patch) == "null" {
		return document, err
	}
	return jsonpatch.MergePatch(document, patch)
}

// fillEach makes a copy of a template, or of a text, for each row.
func fillEach[T any](ctx context.Context, s *applicationSet, written T, rows []row) ([]T, error) {
	request := templateRequest{Template: laxjson.Marshal(written), Rows: laxjson.Marshal(rows), GoTemplate: s.spec.GoTemplate}
	reply, _, err := templateJob.Run(ctx, s.Worker, s.Tree.FS, request)
	var filled []T
	if err != nil || reply.Failed || laxjson.Unmarshal(reply.Filled, &filled) != nil {
		return nil, errors.New("its template fails")
	}
	return filled, nil
}
