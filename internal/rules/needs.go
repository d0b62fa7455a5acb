package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
)

// Most objects hold nothing for any rule, and running Rego on them would take most of a scan. So a rule may list, as
// custom.needs in its METADATA, fields of its input of which one must be set for it to fire:
//
//	needs: [secret.applied, candidates.literal]
//
// A path goes through lists: the second holds if any candidate is literal. A rule that lists none sees every input.

// Wanted reports whether some rule could fire on the facts.
func (e *Engine) Wanted(input Input, facts any) bool {
	q := e.queries[input]
	value := reflect.ValueOf(facts)
	return q.always || slices.ContainsFunc(q.needs, func(path []string) bool { return isSet(value, path) })
}

// Brief reports whether every rule on an input has said, by custom.brief, that it does not read the long lists.
func (e *Engine) Brief(input Input) bool { return e.queries[input].brief }

func (q *query) gatherNeeds(unfiltered bool) {
	q.always = unfiltered
	q.brief = !unfiltered
	for _, r := range q.rules {
		q.always = q.always || len(r.Needs) == 0
		q.brief = q.brief && r.brief
		for _, need := range r.Needs {
			path := strings.Split(need, ".")
			if !slices.ContainsFunc(q.needs, func(known []string) bool { return slices.Equal(known, path) }) {
				q.needs = append(q.needs, path)
			}
		}
	}
}

func isSet(v reflect.Value, path []string) bool {
	switch v.Kind() {
	case reflect.Pointer:
		return !v.IsNil() && (len(path) == 0 || isSet(v.Elem(), path))
	case reflect.Map:
		return v.Len() > 0
	case reflect.Slice:
		for i := range v.Len() {
			if len(path) == 0 || isSet(v.Index(i), path) {
				return true
			}
		}
		return false
	}
	if len(path) == 0 || v.Kind() != reflect.Struct {
		return !v.IsZero()
	}
	for _, f := range fieldsOf(v.Type()) {
		if f.name.Value == ast.String(path[0]) {
			return isSet(v.FieldByIndex(f.index), path[1:])
		}
	}
	return false
}

// schemaNode is as much of a JSON schema as tells which fields there are.
type schemaNode struct {
	Properties map[string]*schemaNode `json:"properties"`
	Items      *schemaNode            `json:"items"`
}

// checkNeeds refuses a path that the input does not have, since the rule would never fire.
func checkNeeds(all []*rule) error {
	for _, r := range all {
		var schema schemaNode
		text, err := schemaText(Input(r.Input))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(text, &schema); err != nil {
			return err
		}
		if err := r.checkNeeds(&schema); err != nil {
			return err
		}
	}
	return nil
}

func (r *rule) checkNeeds(schema *schemaNode) error {
	for _, need := range r.Needs {
		at := schema
		for name := range strings.SplitSeq(need, ".") {
			if at.Items != nil {
				at = at.Items
			}
			at = at.Properties[name]
			if at == nil {
				return fmt.Errorf("%s: custom.needs: the input has no field %s", r.at, need)
			}
		}
	}
	return nil
}
