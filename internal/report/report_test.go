package report

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"secret-audit/internal/api"
)

func isEarlier(format, name string, content []byte) bool {
	return IsEarlierOutput(format, name, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
}

func TestEachExampleIsRecognisedInItsOwnFormatAlone(t *testing.T) {
	examples := map[string]string{
		"review.csv": "csv", "review.html": "html", "review.md": "markdown", "scan.csv": "csv", "scan.gitlab.json": "gitlab",
		"scan.html": "html", "scan.json": "json", "scan.junit.xml": "junit", "scan.md": "markdown", "scan.prom": "prometheus",
		"scan.policyreport.yaml": "policyreport", "scan.sarif": "sarif", "scan.yaml": "yaml",
		"who-can.dot": "dot", "who-can.mermaid": "mermaid",
	}
	for name, own := range examples {
		content, err := os.ReadFile("../../reports/examples/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range formats {
			if got := isEarlier(f.name, name, content); got != (f.name == own) {
				t.Errorf("%s as %s: recognised is %t", name, f.name, got)
			}
		}
	}
}

func TestEveryFormatHasASignature(t *testing.T) {
	for _, f := range formats {
		if f.opening == "" && f.trailer == "" {
			t.Errorf("a file of %s could never be written again", f.name)
		}
	}
}

func TestUsersFilesAreNotRecognised(t *testing.T) {
	for name, content := range map[string]string{
		"notes.md":     "Call Ann",
		"token.txt":    "opensesame\n",
		"index.html":   "<!doctype html>\n<title>Our platform</title>",
		"package.json": `{"name": "shop"}`,
		"rbac.yaml":    "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\n",
		"members.csv":  "group,member\n",
		"long.html":    strings.Repeat("Words of a draft. ", 20),
	} {
		for _, f := range formats {
			if isEarlier(f.name, name, []byte(content)) {
				t.Errorf("%s is taken for %s", name, f.name)
			}
		}
	}
}

func TestALabelOfAMetricStaysText(t *testing.T) {
	report := &api.Report{Findings: []*api.Finding{{Rule: "some-rule", Status: api.New, Owner: "a\"b\\c\nd"}}}
	const want = `secret_audit_findings{owner="a\"b\\c\\nd",rule="some-rule"} 1`
	if got := written(t, "prometheus", report, Options{}); !strings.Contains(got, want) {
		t.Errorf("want %s in:\n%s", want, got)
	}
}
