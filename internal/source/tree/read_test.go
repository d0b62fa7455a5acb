package tree_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/source/tree"
)

// files is a repository. A text that starts with "-> " makes a link.
type files map[string]string

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// seen is a sink that keeps each object as its name and place.
type seen struct {
	mu      sync.Mutex
	objects []string
	gaps    []api.Gap
}

func (s *seen) Object(o source.Object) {
	if o.Origin.Via == source.Values {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	root, _ := manifest.ParseJSON(o.JSON, 1)
	name, _, _ := strings.Cut(manifest.Text(root, "metadata", "name"), "-")
	s.objects = append(s.objects, fmt.Sprint(name, "@", o.Origin.Locate(nil, 0)))
}

func (s *seen) Gap(gap api.Gap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gaps = append(s.gaps, gap)
}

func (*seen) Note(string)        {}
func (*seen) Listed(_, _ string) {}

func (s *seen) String() string {
	lines := slices.Clone(s.objects)
	for _, gap := range s.gaps {
		lines = append(lines, string(gap.Reason)+" "+gap.What)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func (f files) read(t *testing.T, w *sandbox.Worker) *seen {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), fs.ModePerm))
		target, isLink := strings.CutPrefix(text, "-> ")
		if isLink {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
	opened, inside, err := repo.WorkDir(dir).Open(".", ".", false)
	must(t, err)
	got := &seen{}
	reader := tree.Reader{Tree: opened, Sink: got, Worker: w, Release: helm.Release{}, Excluded: func(string) bool { return false }, Done: tree.Done{}}
	reader.Roots = []string{inside}
	reader.Remotes = func() []string { return nil }
	reader.Cluster = func(source.Cluster) source.Sink { return got }
	reader.Folder(t.Context(), inside)
	return got
}

func object(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
}

func chart(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" }

const kustomization = "kustomization.yaml"

func TestEveryFileIsAccountedFor(t *testing.T) {
	w := worker(t)
	for name, c := range map[string]struct {
		files
		want string
	}{
		"manifests below a chart": {files{
			"Chart.yaml": chart("c"), "templates/a.yaml": object("a"), "ci/b.yaml": object("b"), "deploy/db-values.yaml": object("c"),
			"charts/_off/d.yaml": object("d"), ".helmignore": "templates/e.yaml", "templates/e.yaml": object("e"),
		}, "a@templates/a.yaml:1; b@ci/b.yaml:1; c@deploy/db-values.yaml:1; d@charts/_off/d.yaml:1; e@templates/e.yaml:1"},
		"a chart's own parts": {files{
			"Chart.yaml": chart("c"), "values-prod.yaml": "apiVersion: apps/v1\nkind: Deployment", "ci/broken.yaml": "a: [",
			"files/a.yaml": object("{{ .Chart.Name }}"), "templates/a.yaml": `{{ tpl (.Files.Get "files/a.yaml") . }}`,
			"charts/folder/Chart.yaml": chart("sub"), "charts/folder/templates/b.yaml": object("b"), "README.md.gotmpl": object("x"),
		}, "b@charts/folder/templates/b.yaml:1; c@templates/a.yaml:1"},
		"documents as Helm cuts them": {files{
			"Chart.yaml": chart("c"), "templates/a.yaml": "\n  " + object("a") + "---\n{{- if true -}}\n" + object("b") + "{{- end }}",
		}, "a@templates/a.yaml:2; b@templates/a.yaml:7"},
		"a certificate made of another": {files{
			"Chart.yaml": chart("c"), "templates/a.yaml": object("a") + `{{ $ca := genCA "a" 1 }}{{ $_ := buildCustomCert (b64enc $ca.Cert) (b64enc $ca.Key) }}`,
		}, "a@templates/a.yaml:1"},
		"a dependency that is switched off": {files{
			"Chart.yaml": chart("c") + "dependencies: [{name: db, condition: db.wanted}, {name: cache, alias: fast}]", "values.yaml": "db: {wanted: false}",
		}, "unrendered dependency cache of chart ."},
		"charts that need each other": {files{
			"a/Chart.yaml": chart("a") + "dependencies: [{name: b, repository: 'file://../b'}]", "a/templates/a.yaml": object("a"),
			"b/Chart.yaml": chart("b") + "dependencies: [{name: a, repository: 'file://../a'}]",
		}, "a@a/templates/a.yaml:1; unrendered dependency a of chart a"},
		"a manifest that a generator names": {files{
			kustomization: "configMapGenerator: [{name: docs, files: [a.yaml, b.yaml, c.yaml, d.j2]}]",
			"a.yaml":      object("a"), "b.yaml": "a: [", "c.yaml": object("{{ x }}"), "d.j2": object("d"),
		}, "a@a.yaml:1; docs@kustomization.yaml:1"},
		"a Component that nothing includes": {files{
			kustomization: "kind: Component\nsecretGenerator: [{name: s, behavior: merge, literals: [a=b]}]",
		}, "s@kustomization.yaml:2"},
		"generators of a failed build": {files{
			kustomization: "resources: [a.yaml]\nunknown: 1\nsecretGenerator: [{name: s, literals: [a=b]}]", "a.yaml": object("a"),
		}, "a@a.yaml:1; s@kustomization.yaml:3; unrendered kustomization.yaml"},
		"keys in any case, and merged": {files{
			kustomization: "Resources: [a.yaml, 'https://127.0.0.1:1/a']\n<<: {PATCHES: [{Path: 'https://127.0.0.1:1/b'}]}", "a.yaml": object("a"),
		}, "a@a.yaml:1; unrendered remote 127.0.0.1:1/a in kustomization.yaml; unrendered remote 127.0.0.1:1/b in kustomization.yaml"},
		"a patch on one line": {files{
			kustomization: `{resources: [a.yaml], patchesStrategicMerge: ['{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}']}`, "a.yaml": object("a"),
		}, "a@a.yaml:1"},
		"a folder of transformers": {files{
			"app/" + kustomization: "{resources: [a.yaml], transformers: [../more]}", "app/a.yaml": object("a"), "more/" + kustomization: "resources: [t.yaml]",
			"more/t.yaml": "{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: t}, prefix: x, fieldSpecs: [{path: metadata/name}]}",
		}, "xa@app/a.yaml:1"},
		"items in what Kustomize builds": {files{
			kustomization: "resources: [a.yaml]", "a.yaml": object("a") + "items: [{metadata: {name: b}}]",
		}, "a@a.yaml:1; b@a.yaml:1"},
		"an object under a kustomization's name": {files{kustomization: object("a") + "data: {}"}, "a@kustomization.yaml:1"},
		"an object after a kustomization":        {files{kustomization: "kind: Kustomization\n---\n" + object("a")}, "unrendered kustomization.yaml"},
		"other programs' folders": {files{
			"node_modules/a.yaml": object("a"), "node_modules/b.json": `{"a": /* */}`, "node_modules/c.yaml": object("["), "tsconfig.json": `{"a": 1,}`,
		}, "a@node_modules/a.yaml:1; unrendered node_modules/c.yaml"},
		"broken files": {files{"a.yaml": "a: [", "b.yaml": object("["), "c.yaml": "version https://git-lfs.github.com/spec/v1\n"},
			"unparsable a.yaml; unrendered b.yaml; unrendered c.yaml"},
		"templates": {files{
			"a.yaml.j2": object("a"), "b.tpl": object("b"), "nginx.conf.j2": "listen {{ port }};", "talos.yaml.j2": "apiVersion: v1alpha1\nkind: LinkConfig",
		}, "unrendered a.yaml.j2; unrendered b.tpl"},
		"jsonnet": {files{
			"main.jsonnet": "import 'app.libsonnet'", "app.libsonnet": "{apiVersion: 'v1'}", "tanka.jsonnet": "import 'k.libsonnet'", "board.jsonnet": "{panels: []}",
		}, "unrendered main.jsonnet; unrendered tanka.jsonnet"},
		"helmfiles": {files{"helmfile.yaml": "releases: []", "helmfile.d/a.yaml.gotmpl": "releases: {{ x }}", "workflows/helmfile.yaml": "jobs: {}"},
			"unrendered helmfile.d/a.yaml.gotmpl; unrendered helmfile.yaml"},
		"links out": {files{"rbac-v1.2": "-> ../rbac", "a.yaml": "-> /a.yaml", "README.md": "-> ../README.md", "gone": "-> nothing"},
			"unrendered a.yaml; unrendered rbac-v1.2"},
		"folders that link to each other": {files{
			"a/a.yaml": object("a"), "a/b": "-> ../b", "b/a": "-> ../a", "b/top": "-> ..", "c/Chart.yaml": chart("c"), "c/self": "-> .",
		}, "a@a/a.yaml:1"},
		"a base behind a link": {files{
			kustomization: "{namePrefix: x, resources: [link]}", "link": "-> deep/base", "deep/base/" + kustomization: "resources: [../more]",
			"deep/more/" + kustomization: "resources: [a.yaml]", "deep/more/a.yaml": object("a"),
		}, "xa@deep/more/a.yaml:1"},
	} {
		if got := c.read(t, w).String(); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestRenderingWithoutEndIsOneGap(t *testing.T) {
	w := worker(t)
	w.Limits = sandbox.Limits{Time: time.Second, Memory: 256 << 20}
	got := files{
		"loop/Chart.yaml": chart("c"), "loop/templates/a.yaml": "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}",
		"top/" + kustomization: "resources: [../base]", "base/" + kustomization: "resources: [a.yaml]",
		"base/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: &m {name: a, labels: *m}", "z.yaml": object("z"),
	}.read(t, w)
	if want := "unrendered chart loop; unrendered top/kustomization.yaml; z@z.yaml:1"; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
