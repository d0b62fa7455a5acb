package main

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
	corev1 "k8s.io/api/core/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/report"
	"secret-audit/internal/testutil/golden"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	// The demo is a dump. In a checkout git tracks it, and its Secrets would count as committed.
	outside := t.TempDir()
	must(t, os.CopyFS(filepath.Join(outside, "testdata/clusters/demo"), os.DirFS(demo)))
	root, err := filepath.Abs("../..")
	must(t, err)
	t.Chdir(outside)
	t.Setenv("SOURCE_DATE_EPOCH", "1798156800")
	t.Setenv("COLUMNS", "120")
	suffixes := map[string]string{"table": "txt", "wide": "wide.txt", "markdown": "md", "junit": "junit.xml", "gitlab": "gitlab.json", "policyreport": "policyreport.yaml", "prometheus": "prom"}
	for _, format := range report.Formats(&api.Report{}) {
		suffix, named := suffixes[format]
		if !named {
			suffix = format
		}
		golden.Check(t, root+"/reports/examples/scan."+suffix, []byte(succeed(t, "-f", "testdata/clusters/demo", "-o", format)))
	}
	for _, format := range []string{"dot", "mermaid"} {
		golden.Check(t, root+"/reports/examples/who-can."+format, []byte(succeed(t, "who-can", "prod/db", "-f", "testdata/clusters/demo", "-o", format)))
	}
	for format, suffix := range map[string]string{"html": "html", "markdown": "md", "csv": "csv"} {
		golden.Check(t, root+"/reports/examples/review."+suffix, []byte(succeed(t, "review", "-f", "testdata/clusters/demo", "-o", format)))
	}
	golden.Check(t, root+"/docs/reference/rules.md", []byte(succeed(t, "rules", "-o", "markdown")))
}

// markup would act in HTML, Markdown, a spreadsheet, a diagram or a terminal.
const markup = "=1+1</script><img src=x onerror=\"document.title='run'\">|`[a](b)\"\x1b[31m\u202e\n# x"

func markupCluster(t *testing.T) string {
	t.Helper()
	return saveAll(t, synth.Grant("", markup, synth.Rule("get", "", "secrets"), synth.User(markup), synth.Group(markup)), []synth.Object{
		&corev1.ConfigMap{ObjectMeta: synth.Named(markup, markup), Data: map[string]string{"DB_PASSWORD": plant()}},
	})
}

func TestNamesStayText(t *testing.T) {
	dir := markupCluster(t)
	code := regexp.MustCompile("```yaml\n *exceptions:\n(?: +- \\{.*\n)+ *```|``.*?``|\\\\.")
	documents := map[string]api.Document{
		"scan": &api.Report{}, "gate": &api.Report{}, "who-can -A": &api.AccessList{}, "fix": &api.Plan{}, "review": &api.Review{},
	}
	for command, doc := range documents {
		args := append(strings.Fields(command), "-f", dir)
		if command == "review" {
			args = markupReview(t)
		}
		for _, format := range report.Formats(doc) {
			if format == "prometheus" {
				continue // It names only owners and clusters, and has a test of its own.
			}
			o := invoke(t, append(args, "-o", format)...)
			if o.code > 1 || !strings.Contains(o.out, "img src") {
				t.Errorf("%s -o %s: exit code %d, or the name is lost", command, format, o.code)
			}
			if strings.ContainsAny(o.out, "\x1b\u202e") || strings.Contains(o.out, "\n# x") {
				t.Errorf("%s -o %s passes on a control character", command, format)
			}
			switch format {
			case "markdown":
				if rest := code.ReplaceAllString(o.out, ""); strings.Contains(rest, "<img") || strings.Contains(rest, "[a](b)") {
					t.Errorf("%s: markup outside code:\n%s", command, o.out)
				}
			case "mermaid", "html":
				if strings.Contains(o.out, "<img") {
					t.Errorf("%s -o %s passes on a tag", command, format)
				}
			case "junit":
				must(t, xml.Unmarshal([]byte(o.out), &struct{}{}))
			case "csv":
				rows, err := csv.NewReader(strings.NewReader(o.out)).ReadAll()
				must(t, err)
				if slices.ContainsFunc(slices.Concat(rows...), func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
					t.Errorf("%s: a cell is a formula", command)
				}
			}
		}
	}
}

// sarifSchema takes the schema from go-sarif's source. Its Validate checks what it would write, not what it read.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	must(t, err)
	code, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	must(t, err)
	schema, err := jsonschema.NewCompiler().Compile(save(t, "sarif.json", string(code[bytes.IndexByte(code, '{'):bytes.LastIndexByte(code, '`')])))
	must(t, err)
	return schema
}

func TestSARIFFollowsItsSchemaAndGitHub(t *testing.T) {
	schema := sarifSchema(t)
	// The sample snapshot is of a live cluster, whose findings lie in no file.
	for _, input := range []string{demo, markupCluster(t), "../../internal/model/snapshot/testdata/v1.snapshot"} {
		text := succeed(t, "-f", input, "-o", "sarif")
		raw, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		must(t, err)
		must(t, schema.Validate(raw))
		log, err := sarif.FromString(text)
		must(t, err)
		flows := 0
		for _, r := range log.Runs[0].Results {
			at := r.Locations[0].PhysicalLocation
			if uri := *at.ArtifactLocation.URI; uri == "" || uri[0] == '/' || strings.Contains(uri, "://") || *at.Region.StartLine < 1 || r.PartialFingerprints["primaryLocationLineHash"] == "" {
				t.Errorf("%s: GitHub would refuse a result of %s", input, *r.RuleID)
			}
			flows += len(r.CodeFlows)
		}
		if flows == 0 {
			t.Errorf("%s: no chain is a code flow", input)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	dir := saveAll(t, slices.Collect(synth.Cluster(100)))
	if o := invoke(t, "gate", "-f", dir, "-o", "markdown"); o.code != 1 || len(o.out) >= 65536 || !regexp.MustCompile(`\d+ more`).MatchString(o.out) {
		t.Errorf("exit code %d and %d bytes, or no count of the rest", o.code, len(o.out))
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	lint := testenv.RequireProgram(t, "actionlint")
	workflows := []string{"../../examples/ci/github-gate.yaml", "../../examples/ci/github-nightly.yaml", "../../.github/workflows/release.yaml"}
	if out, err := exec.CommandContext(t.Context(), lint, workflows...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestWhoCanFoldsOnlyInTheTable(t *testing.T) {
	const namespaces = 20
	var grants [][]synth.Object
	for i := range namespaces {
		grants = append(grants, synth.Grant(synth.Namespace(i), "ci", synth.Rule("get", "", "secrets"), synth.User("ci")))
	}
	stray := synth.Namespace(namespaces - 1)
	config := save(t, "settings.yaml", "expected: [{subjects: 'user:ci', namespaces: 'kubernetes.io/metadata.name!="+stray+"', reason: deploys}]")
	args := []string{"who-can", "-A", "-f", saveAll(t, grants...), "--config", config, "-o"}
	if table := succeed(t, append(args, "table")...); !strings.Contains(table, stray) || !strings.Contains(table, "17 further entries") {
		t.Errorf("the table should show the one that is not expected, and count 17 others:\n%s", table)
	}
	for _, format := range []string{"wide", "json", "yaml", "csv", "dot"} {
		text := succeed(t, append(args, format)...)
		for i := range namespaces {
			if !strings.Contains(text, synth.Namespace(i)) {
				t.Errorf("-o %s lacks %s", format, synth.Namespace(i))
			}
		}
	}
}
