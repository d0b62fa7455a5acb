package tree_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// state is what a gate compares of the gaps: their names without versions, and their inputs.
func state(got *seen) (names, inputs string) {
	var identities, digests []string
	for _, gap := range got.gaps {
		identities = append(identities, gap.Identity())
		for _, in := range gap.Inputs {
			digests = append(digests, fmt.Sprint(in.Digest))
		}
	}
	slices.Sort(identities)
	slices.Sort(digests)
	return fmt.Sprint(slices.Compact(identities)), fmt.Sprint(digests)
}

func TestWhichEditsChangeAGap(t *testing.T) {
	const (
		base    = "base/" + kustomization
		overlay = "prod/" + kustomization
		remote  = "resources: ['https://example.com/releases/v1.2.0/all.yaml']\n"
		above   = "resources: [../base]\ncomponents: [../extra]\npatches: [{path: patch.yaml, target: {kind: Role}}]\n"
		needs   = "dependencies: [{name: db, version: ^1, repository: 'https://example.com'}]\n"
		lock    = "dependencies: [{name: db, version: 1.0.0}]"
		values  = "db: {rbac: false, image: {tag: v1}}\nown: 1\n"
		release = "releases:\n- chart: ./local\n  values: ['env/{{ .Environment.Name }}.yaml']\n"
	)
	w := worker(t)
	for name, c := range map[string]struct {
		files
		harmless, changing []files
	}{
		"a remote base": {
			files{base: remote, overlay: above, "prod/patch.yaml": "[]\n", "extra/" + kustomization: "kind: Component\n"},
			[]files{
				{overlay: above + "images: [{name: api, newTag: v2}] # bumped"},
				{overlay: strings.Replace(above, "base]", "base, a.yaml]", 1), "prod/a.yaml": object("a")},
				{overlay: above + "configMapGenerator: [{name: own}]"},
				{"other/" + kustomization: "namespace: other"},
			},
			[]files{
				{base: strings.Replace(remote, "1.2.0", "1.3.0-rc.1", 1)},
				{base: strings.Replace(remote, ".yaml", ".yaml?ref=main", 1)},
				{overlay: above + "namespace: kube-system"},
				{"prod/patch.yaml": "- {op: remove, path: /rules}"},
				{"extra/" + kustomization: "kind: Component\nnamePrefix: a"},
				{"dev/" + kustomization: "resources: [../base]"},
			},
		},
		"a dependency": {
			files{"Chart.yaml": chart("c") + needs, "Chart.lock": lock, "values.yaml": values},
			[]files{
				{"values.yaml": strings.NewReplacer("v1", "v2", "own: 1", "own: 2").Replace(values)},
				{"Chart.yaml": strings.Replace(chart("c"), "1.0.0", "1.1.0", 1) + needs},
				{"templates/a.yaml": object("a"), "templates/_own.tpl": `{{ define "c.name" }}{{ end }}`},
			},
			[]files{
				{"values.yaml": strings.Replace(values, "false", "true", 1)},
				{"values.yaml": values + "global: {rbac: true}"},
				{"Chart.yaml": chart("c") + strings.Replace(needs, "^1", "^2", 1)},
				{"Chart.lock": strings.Replace(lock, "1.0.0", "1.1.0", 1)},
				{"templates/_over.tpl": `{{ define "db.rules" }}{{ end }}`},
			},
		},
		"a template that fails": {
			files{"Chart.yaml": chart("c"), "templates/a.yaml": "{{ fail .Files }}\n", "values.yaml": values},
			[]files{{"templates/b.yaml": object("b")}},
			[]files{{"templates/a.yaml": "{{ fail .Files }}\na: b"}, {"values.yaml": "own: 2"}, {"files/rules": "a"}},
		},
		"a chart of Kustomize's": {
			files{kustomization: "helmCharts: [{name: db, version: 1.0.0, valuesFile: values.yaml}]\n", "values.yaml": values},
			[]files{{"values.yaml": strings.Replace(values, "v1", "v2", 1)}},
			[]files{{"values.yaml": "own: 2"}, {kustomization: "helmCharts: [{name: db, version: 2.0.0, valuesFile: values.yaml}]"}},
		},
		"a broken document": {
			files{"a.yaml": "a: [\n"},
			[]files{{"a.yaml": object("a") + "---\na: [\n"}},
			[]files{{"a.yaml": "b: ["}, {"a.yaml": "a: [\n---\nb: ["}},
		},
		"jsonnet": {
			files{"main.jsonnet": "import 'a.libsonnet'\n", "a.libsonnet": "{apiVersion: importstr 'b.txt'}\n", "b.txt": "v1"},
			[]files{{"other.libsonnet": "{}"}},
			[]files{{"b.txt": "v2"}},
		},
		"a helmfile": {
			files{"helmfile.yaml": release, "env/prod.yaml": values, "local/rules": "a"},
			[]files{{"env/prod.yaml": strings.Replace(values, "v1", "v2", 1)}, {"local/README.md": "text"}},
			[]files{{"env/prod.yaml": "own: 2"}, {"local/rules": "b"}},
		},
	} {
		names, inputs := state(c.read(t, w))
		windows := files{"README.md": "text"}
		for file, text := range c.files {
			windows[file] = strings.ReplaceAll(text, "\n", "\r\n")
		}
		for i, edit := range slices.Concat(c.changing, c.harmless, []files{windows}) {
			namesNow, inputsNow := state(c.with(edit).read(t, w))
			if namesNow != names || names == "[]" {
				t.Errorf("%s with %q: the gaps were %s, and are %s", name, edit, names, namesNow)
			} else if changed := inputsNow != inputs; changed != (i < len(c.changing)) {
				t.Errorf("%s with %q: changed is %v", name, edit, changed)
			}
		}
	}
}

func TestGapsQuoteNoCredential(t *testing.T) {
	w := worker(t)
	token := "k7Q2w9" + rand.Text()
	for _, c := range []struct{ file, text, value string }{
		{kustomization, "secretGenerator: [{name: s, envs: [PASSWORD=%s]}]", "horse"},
		{kustomization, "secretGenerator: [{name: s, files: [PASSWORD=%s]}]", "horse"},
		{kustomization, "secretGenerator: [{name: s, files: ['PASSWORD=me@%s/a']}]", "horse"},
		{kustomization, "secretGenerator: [{name: s, files: ['HOOK=https://example.com/%s']}]", "horse"},
		{kustomization, "secretGenerator: [{name: s, envs: ['URL=postgres://me:a@db/%s']}]", "horse"},
		{kustomization, "resources: ['https://me:%s@example.com/a', 'https://example.com/a?token=%[1]s']", "horse"},
		{kustomization, "resources: ['https://example.com/%s/a.yaml', 'https://github.com/a/b/%[1]s', %[1]s, /%[1]s]", token},
		{kustomization, "{patches: [{path: %s}], transformers: [%[1]s], helmCharts: [{name: %[1]s}], %[1]s: 1}", token},
		{"Chart.yaml", chart("c") + "dependencies: [{name: %s}]", token},
		{"a.yaml", "password: *%s", "horse"},
	} {
		got := files{c.file: fmt.Sprintf(c.text, c.value)}.read(t, w)
		if shown := fmt.Sprint(got.gaps); len(got.gaps) == 0 || strings.Contains(shown, c.value) {
			t.Errorf("%s gives %s", c.text, got)
		}
	}
}
