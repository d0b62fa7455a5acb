package rules

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"secret-audit/policies"
)

func TestBuiltinPolicies(t *testing.T) {
	modules, err := parse(builtin, capabilities(), true)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]*ast.Module{}
	for _, module := range modules {
		byName[module.Package.Location.File] = module
	}
	results, err := runTests(t.Context(), byName)
	if err != nil {
		t.Fatal(err)
	}
	if len(results) == 0 {
		t.Fatal("no Rego test ran")
	}
	for _, r := range results {
		if r.Failure != "" {
			t.Errorf("%s: %s: %s", r.Location, r.Name, r.Failure)
		}
	}
}

func TestEveryRuleHasATestBesideIt(t *testing.T) {
	engine, err := Load(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := checkFields(engine.rules); err != nil {
		t.Error(err)
	}
	for _, r := range engine.Catalogue() {
		name := strings.ReplaceAll(r.ID, "-", "_")
		if _, err := fs.Stat(policies.FS, "rules/"+name+"/"+name+"_test.rego"); err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
	}
}
