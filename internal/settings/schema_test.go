package settings

import (
	"bytes"
	"os"
	"regexp"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api"
)

// An editor must flag what the parser refuses for its shape, and nothing that the manual allows.
func TestSchemaAgreesWithParser(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../docs/settings.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	valid := map[string]bool{
		string(laterKeys):                     true,
		"expected: [{subjects: 'group:a'}]":   false,
		"expected: [{reason: r, subject: a}]": false,
		"expected:":                           true,
		"gaps: some":                          false,
		"rules: {secret-in-env: loud}":        false,
	}
	for _, page := range []string{"reducing-access.md", "gate.md", "extending.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```yaml \\.secret-audit\\.yaml\n(.*?)```").FindAllSubmatch(text, -1) {
			valid[string(block[1])] = true
		}
	}
	for text, want := range valid {
		asJSON, err := yaml.YAMLToJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		if err != nil {
			t.Fatal(err)
		}
		_, parsed := Parse("settings", []byte(text), []api.Route{api.PodCreate})
		if validated := schema.Validate(doc); (parsed == nil) != want || (validated == nil) != want {
			t.Errorf("valid should be %t, but the parser says %v and the schema %v:\n%s", want, parsed, validated, text)
		}
	}
}
