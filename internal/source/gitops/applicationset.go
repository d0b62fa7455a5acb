package gitops

import (
	"context"
	"errors"
	"maps"

	"dario.cat/mergo"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/source"
)

type applicationSetSpec struct {
	Generators    []jsontext.Value `json:"generators"`
	Template      template         `json:"template"`
	GoTemplate    bool             `json:"goTemplate"`
	TemplatePatch string           `json:"templatePatch"`
}

// template is an Application in which any text may hold actions, so that it has no type until it is filled.
type template = map[string]any

// row is the parameters of one Application. Their shape is the user's.
type row = map[string]any

// set is an ApplicationSet that is being expanded.
type set struct {
	*Queue
	*object
	applicationSetSpec
}

func (q *Queue) applicationSet(ctx context.Context, o *object) {
	s := &set{Queue: q, object: o}
	if !o.decode(&s.applicationSetSpec) {
		return
	}
	var made source.Batch
	for _, written := range s.Generators {
		applications, err := s.applications(ctx, written)
		if err != nil {
			o.gap(err.Error(), pipeHint, o.inputs())
		}
		for _, application := range applications {
			maps.Copy(application, template{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"})
			deliver(application, below{o.Origin, source.Path{"spec", "template"}}, o.Namespace, &made)
		}
	}
	for _, application := range q.admit(o.scope, &made) {
		application.copied = o.copied
	}
}

// applications are those of one generator.
func (s *set) applications(ctx context.Context, written jsontext.Value) ([]template, error) {
	rows, own, err := s.rows(ctx, written, 0)
	if err != nil {
		return nil, err
	}
	// The generator's own template wins, where its fields are not empty.
	if mergo.Merge(&own, s.Template) != nil || len(own) == 0 {
		return nil, errors.New("it has no template")
	}
	applications, err := fillEach(ctx, s, own, rows)
	if err != nil || s.TemplatePatch == "" {
		return applications, err
	}
	patches, err := fillEach(ctx, s, s.TemplatePatch, rows)
	for i := 0; i < len(patches) && err == nil; i++ {
		application, _ := json.Marshal(applications[i]) // It was decoded from JSON.
		var patched template
		err = mergePatch(application, []byte(patches[i]), &patched)
		if err == nil {
			applications[i] = patched
		}
	}
	if err != nil {
		return applications, errors.New("its templatePatch fails, and its Applications were rendered without it")
	}
	return applications, nil
}

// mergePatch decodes a JSON document with a YAML merge patch applied. An Application's lists have no merge keys, so
// this is also what a strategic merge patch does to one.
func mergePatch(document, patch []byte, into any) error {
	patch, err := yaml.YAMLToJSON(patch)
	if err != nil {
		return err
	}
	if string(patch) != "null" {
		document, err = jsonpatch.MergePatch(document, patch)
		if err != nil {
			return err
		}
	}
	return json.Unmarshal(document, into, lenient)
}

// fillEach makes a copy of a template, or of a text, for each row.
func fillEach[T any](ctx context.Context, s *set, written T, rows []row) ([]T, error) {
	request := fillRequest{GoTemplate: s.GoTemplate}
	request.Template, _ = json.Marshal(written) // Both were decoded from JSON.
	request.Rows, _ = json.Marshal(rows)
	reply, _, err := Job.Run(ctx, s.Worker, s.Tree.FS, request)
	var filled []T
	if err != nil || reply.Failed || json.Unmarshal(reply.Filled, &filled, lenient) != nil {
		return nil, errors.New("its template fails")
	}
	return filled, nil
}
