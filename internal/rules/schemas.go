package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"

	"secret-audit/policies"
)

func readSchema[T any](input Input) (schema T, err error) {
	text, err := policies.FS.ReadFile("schemas/" + string(input) + ".json")
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	return schema, err
}

func inputSchemas() (*ast.SchemaSet, error) {
	set := ast.NewSchemaSet()
	for _, input := range Inputs {
		schema, err := readSchema[any](input)
		if err != nil {
			return nil, err
		}
		set.Put(ast.SchemaRootRef.Append(ast.StringTerm(string(input))), schema)
	}
	return set, nil
}

// schemaNode is as much of a JSON schema as tells which fields there are.
type schemaNode struct {
	Properties map[string]*schemaNode `json:"properties"`
	Items      *schemaNode            `json:"items"`
}

// checkFields refuses a field in a rule's METADATA that its input does not have, since the rule would never fire.
func checkFields(all []*rule) error {
	for _, r := range all {
		schema, err := readSchema[*schemaNode](Input(r.Input))
		if err != nil {
			return err
		}
		paths := slices.Clone(r.needs)
		for _, f := range r.reads {
			paths = append(paths, f.path)
		}
		for i, path := range paths {
			isNeed := i < len(r.needs)
			if !schema.has(path, isNeed) {
				return fmt.Errorf("%s: METADATA: the input has no field %s", r.at, strings.Join(path, "."))
			}
		}
	}
	return nil
}

func (n *schemaNode) has(path []string, throughLists bool) bool {
	if n == nil || len(path) == 0 {
		return n != nil
	}
	if n.Items != nil && throughLists {
		n = n.Items
	}
	return n.Properties[path[0]].has(path[1:], throughLists)
}
