package tree_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/source/tree"
	"secret-audit/internal/testutil/testenv"
)

// rendered is a sink that keeps objects as JSON with sorted keys, and allows no gap.
type rendered struct {
	t       *testing.T
	objects []string
}

func (r *rendered) Object(o source.Object) {
	if o.Origin.Via == source.Values {
		return
	}
	var value any
	must(r.t, json.Unmarshal(o.JSON, &value))
	text, err := json.MarshalIndent(value, "", " ")
	must(r.t, err)
	r.objects = append(r.objects, string(text))
}
func (r *rendered) Gap(gap api.Gap)  { r.t.Errorf("gap: %v", gap) }
func (*rendered) Note(string)        {}
func (*rendered) Listed(_, _ string) {}

// equals compares the objects with those that a real program prints.
func (r *rendered) equals(program string, args ...string) {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), testenv.RequireProgram(r.t, program), args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull)
	out, err := cmd.Output()
	must(r.t, err)
	want := &rendered{t: r.t}
	for _, err := range tree.Stream(r.t.Context(), tree.File{Name: program}, bytes.NewReader(out), want) {
		r.t.Error(err)
	}
	slices.Sort(want.objects)
	slices.Sort(r.objects)
	if diff := cmp.Diff(want.objects, r.objects); diff != "" || len(r.objects) == 0 {
		r.t.Errorf("%s %v:\n%s", program, args, diff)
	}
}

func TestMain(m *testing.M) {
	tree.ServeIfWorker(os.Args)
	m.Run()
}

func worker(t *testing.T) *sandbox.Worker {
	t.Helper()
	w := &sandbox.Worker{}
	t.Cleanup(w.Close)
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unpack(t *testing.T) string {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/parity.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	return dir
}

func TestKustomizeParity(t *testing.T) {
	root := unpack(t)
	dirs := []string{filepath.Join(root, "overlay"), filepath.Join(root, "forms")}
	if shared := testenv.Shared(); shared != "" {
		for _, dir := range []string{"base", "overlays/dev", "overlays/kaito"} {
			dirs = append(dirs, filepath.Join(shared, "real/aks-store-demo", dir))
		}
	}
	for _, dir := range dirs {
		files, inside, err := repo.WorkDir(dir).Open(dir, dir, true)
		must(t, err)
		got := &rendered{t: t}
		layers := kustomize.NewRepository(files, worker(t))
		layers.Build(t.Context(), layers.Layer(inside), got)
		got.equals("kustomize", "build", dir)
	}
}

func TestHelmParity(t *testing.T) {
	dir := unpack(t)
	values := filepath.Join(dir, "values.yaml")
	text, err := os.ReadFile(values)
	must(t, err)
	charts := []string{filepath.Join(dir, "chart"), filepath.Join(dir, "scaffold")}
	must(t, exec.CommandContext(t.Context(), testenv.RequireProgram(t, "helm"), "create", charts[1]).Run())
	for _, chart := range charts {
		files, inside, err := repo.WorkDir(dir).Open(chart, chart, false)
		must(t, err)
		got := &rendered{t: t}
		helm.Renderer{Tree: files, Worker: worker(t)}.Render(t.Context(), inside, helm.Release{
			Name: "web", Namespace: "shop", KubeVersion: "1.33.0", Values: []helm.ValuesFile{{Name: values, Text: text}}, Set: []string{"verbs={get,list}"},
		}, got)
		got.equals("helm", append(strings.Fields("template -n shop --kube-version 1.33.0 --set verbs={get,list} web"), chart, "-f", values)...)
	}
}
