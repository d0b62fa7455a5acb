package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"secret-audit/internal/api"
	"secret-audit/internal/command"
)

func builtinRules(t *testing.T) []api.Rule {
	t.Helper()
	var doc api.Catalogue
	must(t, json.Unmarshal([]byte(succeed(t, "rules", "-o", "json")), &doc))
	if len(doc.Rules) == 0 {
		t.Fatal("there are no rules")
	}
	return doc.Rules
}

func matching(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob(pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return names
}

// A rule can pass its own tests on an input that the program never makes.
func TestEveryRuleFiresInATranscript(t *testing.T) {
	finding := regexp.MustCompile(`(?m)^(?:new|existing|excepted) \w+ (\S+) `)
	fired := map[string]bool{}
	for _, name := range matching(t, "testdata/*/*.txtar") {
		text, err := os.ReadFile(name)
		must(t, err)
		for _, match := range finding.FindAllSubmatch(text, -1) {
			fired[string(match[1])] = true
		}
	}
	for _, rule := range builtinRules(t) {
		if !fired[rule.ID] {
			t.Errorf("no transcript expects a line of brief for %s", rule.ID)
		}
	}
}

func TestNoGoFileNamesARule(t *testing.T) {
	// These hold the expected answers of tests and measurements, and are no part of the program.
	testSupport := []string{"internal/testutil/corpus", "internal/testutil/synth"}
	rules, root := builtinRules(t), os.DirFS("../..")
	for _, top := range []string{"cmd", "internal"} {
		must(t, fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || slices.Contains(testSupport, path.Dir(name)) {
				return err
			}
			text, err := fs.ReadFile(root, name)
			for _, rule := range rules {
				if strings.Contains(string(text), rule.ID) {
					t.Errorf("%s names %s: say it in the rule's METADATA", name, rule.ID)
				}
			}
			return err
		}))
	}
}

// hiddenByFilters is what a scan reports only when every rule is run on every input.
func hiddenByFilters(t *testing.T, args ...string) string {
	t.Helper()
	args = append(args, "--conditional", "-o", "json")
	now := time.Now()
	env := command.Environment{Now: func() time.Time { return now }}
	filtered := invokeIn(t, env, args...)
	env.Unfiltered = true
	return cmp.Diff(filtered, invokeIn(t, env, args...), cmp.AllowUnexported(outcome{}))
}

// unpacked writes a transcript's files to a folder.
func unpacked(t *testing.T, transcript string) string {
	t.Helper()
	text, err := os.ReadFile(transcript)
	must(t, err)
	value := plant()
	slots := strings.NewReplacer("«PW»", value, "«PW2»", plant(), "«PW64»", encode(value))
	files, err := txtar.FS(txtar.Parse([]byte(slots.Replace(string(text)))))
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	return dir
}

func TestFiltersHideNoFinding(t *testing.T) {
	// Only a snapshot of a live cluster shows what is missing or unused.
	inputs := slices.Concat(matching(t, "../../testdata/clusters/*"), matching(t, "../../internal/model/snapshot/testdata/*.snapshot"))
	for _, transcript := range matching(t, "testdata/*/*.txtar") {
		inputs = append(inputs, unpacked(t, transcript))
	}
	for _, input := range inputs {
		if diff := hiddenByFilters(t, "-f", input); diff != "" {
			t.Errorf("%s: %s", input, diff)
		}
	}

	mistaken := save(t, "mistaken.rego", `# METADATA
# title: It fires without what it says that it needs
# schemas: [{input: schema.binding}]
# custom: {severity: low, fix: Nothing., needs: [roleMissing]}
package rules.mistaken

findings contains "always"
`)
	if diff := hiddenByFilters(t, "-f", demo, "--policy", filepath.Dir(mistaken)); !strings.Contains(diff, "always") {
		t.Errorf("a mistaken filter went unnoticed: %s", diff)
	}
}
