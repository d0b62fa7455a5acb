// Package schemas has only tests. They write the JSON schemas of the output, the settings and the rules' inputs from the Go types,
// and their pages of the reference.
package schemas

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/invopop/jsonschema"

	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/testutil/golden"
)

// reflector describes each field by its Go comment. It moves the test to the root of the module.
func reflector(t *testing.T) *jsonschema.Reflector {
	t.Helper()
	t.Chdir("../../..")
	r := &jsonschema.Reflector{Anonymous: true}
	if err := r.AddGoComments("secret-audit", "internal"); err != nil {
		t.Fatal(err)
	}
	return r
}

func checkSchema(t *testing.T, file string, schema *jsonschema.Schema) {
	t.Helper()
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, file, append(text, '\n'))
}

func TestInputSchemasAreCurrent(t *testing.T) {
	r := reflector(t)
	r.DoNotReference = true
	r.RequiredFromJSONSchemaTags = true
	for input, value := range map[rules.Input]any{
		rules.Object: credentials.Facts{}, rules.Subject: facts.Subject{}, rules.Workload: facts.Workload{}, rules.Secret: facts.Secret{}, rules.Binding: facts.Binding{}, rules.Role: facts.Role{},
		rules.Usage: facts.Usage{}, rules.WeakenedPolicy: facts.Policy{},
	} {
		schema := r.Reflect(value)
		schema.Version = "http://json-schema.org/draft-07/schema#"
		checkSchema(t, "policies/schemas/"+string(input)+".json", schema)
	}
}

func TestOutputSchemaIsCurrent(t *testing.T) { checkSchema(t, "reports/schema.json", outputSchema(t)) }

func outputSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	r := reflector(t)
	r.Mapper = func(t reflect.Type) *jsonschema.Schema {
		switch t {
		case reflect.TypeFor[jsontext.Value]():
			return &jsonschema.Schema{Type: "object"}
		case reflect.TypeFor[api.Note]():
			return &jsonschema.Schema{Type: "string"}
		}
		return nil
	}
	// Users refer to the definitions by their released names, whatever the Go types are called.
	releasedNames := map[string]string{"LoggedAccess": "Deed", "ClusterAccess": "Foothold", "LogCoverage": "Coverage"}
	r.Namer = func(t reflect.Type) string { return releasedNames[t.Name()] }
	r.AllowAdditionalProperties = true // Later releases add fields.
	all := &jsonschema.Schema{Version: jsonschema.Version, Title: "The JSON output of kubectl secret-audit", Definitions: jsonschema.Definitions{}}
	for _, doc := range []struct {
		kind  string
		value api.Document
	}{
		{"Report", &api.Report{}},
		{"AccessList", &api.AccessList{}},
		{"Explanation", &api.Explanation{}},
		{"Verification", &api.Verification{}},
		{"FixPlan", &api.Plan{}},
		{"SettingsDraft", &api.Draft{}},
		{"Review", &api.Review{}},
		{"Impact", &api.Impact{}},
		{"Activity", &api.Activity{}},
		{"Snapshot", &api.Saved{}},
		{"RuleList", &api.Catalogue{}},
		{"RuleInputList", &api.RuleInputs{}},
		{"TestRun", &api.TestRun{}},
		{"Version", &api.Version{}},
	} {
		schema := r.Reflect(doc.value)
		for name, definition := range schema.Definitions {
			all.Definitions[name] = definition
			if schema.Ref == "#/$defs/"+name {
				definition.Properties.Value("kind").Const = doc.kind
				definition.Properties.Value("apiVersion").Const = api.APIVersion
			}
		}
		all.OneOf = append(all.OneOf, &jsonschema.Schema{Ref: schema.Ref})
	}
	all.Definitions["Finding"].Properties.Set("cluster", &jsonschema.Schema{
		Type:        "string",
		Description: "Cluster is set, and Target with it, in a fleet, and where a repository's deployers tell its clusters apart.",
	})
	return all
}

func TestSettingsSchemaIsCurrent(t *testing.T) {
	checkSchema(t, "docs/settings.schema.json", settingsSchema(t))
}

func settingsSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	r := reflector(t)
	r.FieldNameTag = "yaml"
	r.RequiredFromJSONSchemaTags = true
	r.ExpandedStruct = true
	text := &jsonschema.Schema{Type: "string"}
	r.Mapper = func(t reflect.Type) *jsonschema.Schema {
		switch t {
		case reflect.TypeFor[settings.OneOrMore]():
			return &jsonschema.Schema{OneOf: []*jsonschema.Schema{text, {Type: "array", Items: text}}}
		case reflect.TypeFor[addons.Expression]():
			return &jsonschema.Schema{Type: "string"}
		}
		return nil
	}
	schema := r.Reflect(settings.Document{})
	schema.Title = "The settings of kubectl secret-audit"
	// Editors that read YAML 1.1 take off for false, and so do the settings.
	schema.Properties.Value("rules").AdditionalProperties = &jsonschema.Schema{Enum: []any{"off", false, "critical", "high", "medium", "low", "info"}}
	return schema
}
