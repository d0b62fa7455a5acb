package schemas

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"secret-audit/internal/rules"
	"secret-audit/internal/testutil/reference"
	"secret-audit/internal/util/lists"
)

func TestReferenceOfSettings(t *testing.T) {
	schema := settingsSchema(t)
	page := reference.New(t, "Settings", `These are the keys of `+"`.secret-audit.yaml`"+`. [Reducing access](../reducing-access.md) shows how to use them.

The search for the file ends at the root of a git repository, and before a folder in which anyone may write. Where two files
could be meant, the run stops and asks for `+"`--config`"+`. Paths start at the file's folder, or with `+"`--config`"+` at the working
folder. An unknown key is an error with its line.

For completion in an editor, copy [the schema](../settings.schema.json) beside the settings, and start those with the line
`+"`# yaml-language-server: $schema=settings.schema.json`.")
	page.Table(fieldsHeader, fieldRows(schema))
	for _, name := range inOrderOfUse(schema.Definitions, schema) {
		definition := schema.Definitions[name]
		addDefinition(page, name, definition)
		for _, row := range fieldRows(definition) {
			if row[2] == "" {
				t.Errorf("%s of %s has no comment", row[0], name)
			}
		}
	}
	page.Heading("Values of gives")
	page.Constants("model/addons", "Effect")
	page.Heading("Values of as")
	page.Constants("model/addons", "Form")
	page.Check("settings.md")
}

func TestReferenceOfJSON(t *testing.T) {
	schema := outputSchema(t)
	page := reference.New(t, "JSON fields", "These are the documents of `-o json` and `-o yaml`, and [the schema](../../reports/schema.json) describes "+
		"them for programs. Later releases may add fields. `\"*\"` stands for every namespace or name, and an entry that a wider one covers is left out.")
	page.Heading("Every document")
	shared := fieldRows(schema.Definitions["Version"])
	shared = slices.DeleteFunc(shared, func(row []string) bool {
		return !slices.ContainsFunc(fieldRows(schema.Definitions["Report"]), func(other []string) bool { return slices.Equal(row, other) })
	})
	page.Table(fieldsHeader, shared)
	for _, name := range inOrderOfUse(schema.Definitions, schema.OneOf...) {
		addDefinition(page, name, schema.Definitions[name], shared...)
	}
	page.Heading("Reasons of gaps")
	page.Constants("api", "GapReason")
	page.Check("json.md")
}

func TestReferenceOfPolicies(t *testing.T) {
	page := reference.New(t, "Rego policies", "[Your own rules and add-ons](../extending.md) shows how to write a rule.")
	page.Heading("Inputs")
	page.Text("A rule runs once for each input of the schema that its metadata names. The schemas describe every field. " +
		"Labels of a namespace are empty where the input lacks that Namespace. What a subject has through a group is judged as the group's.")
	var rows [][]string
	for _, input := range rules.Inputs {
		file := "policies/schemas/" + string(input) + ".json"
		text, err := os.ReadFile(filepath.Join(reference.Root(t), file))
		var schema jsonschema.Schema
		if err := cmp.Or(err, json.Unmarshal(text, &schema)); err != nil {
			t.Fatal(err)
		}
		var fields []string
		for name := range schema.Properties.KeysFromOldest() {
			fields = append(fields, reference.Code(name))
		}
		_, subject, _ := strings.Cut(schema.Description, "is the input of a rule on ")
		rows = append(rows, []string{"[`schema." + string(input) + "`](../../" + file + ")", subject, strings.Join(fields, ", ")})
	}
	page.Table([]string{"Schema", "It is for rules on", "Fields"}, rows)
	page.Package("rules")
	page.Heading("Kinds of candidate")
	page.Text("A candidate stands for a value without holding it. A rule learns its `kind`, and of some kinds its `spelling` and whether it is `passwordLike` or `guessable`.")
	page.Constants("collect/credentials/text", "Kind")
	page.Check("policies.md")
}

var fieldsHeader = []string{"Key", "Type", "Meaning"}

// addDefinition adds the section of one type, without the rows that another section has.
func addDefinition(page *reference.Page, name string, definition *jsonschema.Schema, shownElsewhere ...[]string) {
	page.Heading(name)
	page.Text(reference.Plain(definition.Description))
	if definition.Properties == nil {
		return
	}
	rows := fieldRows(definition)
	if kind, isDocument := definition.Properties.Get("kind"); isDocument && kind.Const != nil {
		page.Text("Its `kind` is `" + kind.Const.(string) + "`.") //nolint:forcetypeassert // outputSchema has set it.
		rows = slices.DeleteFunc(rows, func(row []string) bool {
			return slices.ContainsFunc(shownElsewhere, func(other []string) bool { return slices.Equal(row, other) })
		})
	}
	page.Table(fieldsHeader, rows)
}

// fieldRows has a row for each field. One with no comment joins the row above it, if the comment there names it.
func fieldRows(object *jsonschema.Schema) [][]string {
	var rows [][]string
	for name, field := range object.Properties.FromOldest() {
		isNamedIn := regexp.MustCompile(`\b` + strings.ToUpper(name[:1]) + name[1:] + `\b`).MatchString
		if last := len(rows) - 1; last >= 0 && field.Description == "" && isNamedIn(rows[last][2]) {
			rows[last][0] += ", " + reference.Code(name)
			if fieldType := typeOf(field); !strings.HasSuffix(rows[last][1], fieldType) {
				rows[last][1] += "; " + fieldType
			}
			continue
		}
		description := field.Description
		if len(field.OneOf) > 0 {
			description = cmp.Or(description, field.OneOf[0].Description) // A nullable field has it there.
		}
		rows = append(rows, []string{reference.Code(name), typeOf(field), reference.Plain(description)})
	}
	return rows
}

func typeOf(field *jsonschema.Schema) string {
	switch {
	case field.Ref != "":
		name := path.Base(field.Ref)
		return "[" + name + "](#" + strings.ToLower(name) + ")"
	case len(field.OneOf) > 0:
		types := lists.Map(field.OneOf, typeOf)
		return strings.Join(slices.DeleteFunc(types, func(name string) bool { return name == "null" }), " or ")
	case field.Items != nil:
		return "list of " + typeOf(field.Items)
	case field.Properties.Len() > 0:
		return "`{" + strings.Join(slices.Collect(field.Properties.KeysFromOldest()), ", ") + "}`"
	case field.Type == "object" && field.AdditionalProperties != nil && field.AdditionalProperties.Ref != "":
		return "map of " + typeOf(field.AdditionalProperties)
	}
	return field.Type
}

// inOrderOfUse lists the definitions so that each follows the first one that refers to it.
func inOrderOfUse(definitions jsonschema.Definitions, roots ...*jsonschema.Schema) []string {
	var names []string
	unseen := maps.Clone(definitions)
	var visit func(*jsonschema.Schema)
	visit = func(schema *jsonschema.Schema) {
		if schema == nil {
			return
		}
		if name := path.Base(schema.Ref); unseen[name] != nil {
			delete(unseen, name)
			names = append(names, name)
			visit(definitions[name])
		}
		for _, part := range slices.Concat(schema.OneOf, []*jsonschema.Schema{schema.Items, schema.AdditionalProperties}) {
			visit(part)
		}
		if schema.Properties != nil {
			for field := range schema.Properties.ValuesFromOldest() {
				visit(field)
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return names
}
