package helm

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// failingChart has n templates that fail in turn in each way, beside the given ones.
func failingChart(n int, more map[string]string) fstest.MapFS {
	files := fstest.MapFS{"c/Chart.yaml": {Data: []byte("apiVersion: v2\nname: c\nversion: 1.0.0\n")}}
	faults := []string{`{{ required "domain" .Values.domain }}`, `{{ include "absent" . }}`, `{{ .Values.no.such }}`}
	for i := range n {
		text := strings.Repeat("# {{ .Release.Name | quote }}\n", 60) + faults[i%len(faults)]
		files[fmt.Sprintf("c/templates/fails-%d.yaml", i)] = &fstest.MapFile{Data: []byte(text)}
	}
	for name, text := range more {
		files["c/templates/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestTemplatesThatWorkSurviveManyThatFail(t *testing.T) {
	const failing = 5 * failuresBeforeProbing
	// Helm runs them backwards by name, so those with an a come after the failures.
	working := map[string]string{
		"_helpers.tpl":    `{{ define "helper" }}1{{ end }}`,
		"a-helped.yaml":   `{{ include "helper" . }}`,
		"a-checksum.yaml": `{{ include (print .Template.BasePath "/z-defines.yaml") . }}`,
		"a-borrows.yaml":  `{{ include "lent" . }}{{ template "lent" . }}`,
		"a-reads.yaml":    `{{ required "set before" .Values.made }}`,
		"z-defines.yaml":  `{{ define "lent" }}1{{ end }}`,
		"z-sets.yaml":     `{{ $_ := set .Values "made" 1 }}`,
	}
	got := render(failingChart(failing, working), request{Dir: "c"})
	if got.Failure != nil || len(got.Problems) != failing || len(got.Outputs) != len(working)-1 {
		t.Fatalf("got failure %v, %d problems and %d outputs", got.Failure, len(got.Problems), len(got.Outputs))
	}
	if i := slices.IndexFunc(got.Problems, func(p problem) bool { return !strings.Contains(p.Template, "fails-") || p.Line != 61 }); i >= 0 {
		t.Errorf("unexpected problem %+v", got.Problems[i])
	}
}

func BenchmarkFailingTemplates(b *testing.B) {
	for _, n := range []int{150, 300, 600} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			files := failingChart(n, nil)
			for b.Loop() {
				if got := render(files, request{Dir: "c"}); len(got.Problems) != n {
					b.Fatalf("got %d problems", len(got.Problems))
				}
			}
		})
	}
}
