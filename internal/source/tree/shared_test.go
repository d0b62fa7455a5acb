package tree_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/source/tree"
	"secret-audit/internal/util/cache"
)

// account is a sink that keeps all that a gate compares.
type account struct {
	seen
	lines []string
}

func (a *account) add(parts ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lines = append(a.lines, fmt.Sprintln(parts...))
}

func (a *account) Object(o source.Object) {
	a.add(string(o.JSON), o.Origin.Namespace, o.Origin.Chart, o.Origin.Locate(nil, 0), o.Origin.Locate(source.Path{"data", "key"}, 0))
}

func (a *account) Gap(gap api.Gap) {
	for _, in := range gap.Inputs {
		a.add(gap.What, gap.Why, gap.Location, in.Digest)
		for _, text := range in.Texts {
			a.add(gap.What, text.Of, text.Form, text.Text)
		}
	}
}

// readSide reads one side of a gate. With a nil parsed, it shares and remembers nothing.
func (f files) readSide(t *testing.T, w *sandbox.Worker, parsed *cache.Shared) []string {
	t.Helper()
	held := fstest.MapFS{}
	for name, text := range f {
		held[name] = &fstest.MapFile{Data: []byte(text)}
	}
	side, inside, _ := repo.WorkDir(t.TempDir()).Open(".", ".", false)
	side.FS = held
	if parsed != nil {
		side = side.Remembering()
		side.Parsed = parsed
	}
	got := &account{}
	reader := tree.Reader{Tree: side, Sink: got, Worker: w, Release: helm.Release{}, Excluded: func(string) bool { return false }, Done: tree.Done{}}
	reader.Authored = true
	reader.Unconfigured = true
	reader.Roots = []string{inside}
	reader.Remotes = func() []string { return nil }
	reader.Cluster = func(source.Cluster) source.Sink { return got }
	reader.Variant = func(source.Variant) source.Sink { return got }
	reader.Folder(t.Context(), inside)
	return slices.Sorted(slices.Values(got.lines))
}

func TestSidesGiveTheSameWhetherOrNotTheyShareWork(t *testing.T) {
	const release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web, namespace: web}\n" +
		"spec: {chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: far}}}, values: {key: one}}\n"
	withData := object("a") + "data:\n  key: one\n"
	base := files{
		"base/" + kustomization: "resources: [a.yaml]\n", "base/a.yaml": withData,
		"prod/" + kustomization: "namespace: one\nresources: [../base, more.yaml]\n", "prod/more.yaml": object("more"),
		"dev/" + kustomization: "namePrefix: one-\nresources: [../base]\n",
		"web/Chart.yaml":       chart("one"), "web/values.yaml": "key: one\n", "web/values-prod.yaml": "key: prod-one\n",
		"web/templates/a.yaml": object("a") + "data:\n  key: {{ .Values.key }}\n", "web/templates/b.yaml": withData,
		"twin/Chart.yaml": chart("twin"), "twin/templates/b.yaml": withData,
		"release.yaml": release,
		"set.yaml":     applicationSet("source: {repoURL: ours, chart: '', path: '{{ .app }}', helm: {valueFiles: ['/env/{{ .env }}.yaml']}}"),
		"env/a.yaml":   "key: one # why\n", "env/b.yaml": "key: one\n",
		"deploy.sh": "kubectl apply -f env/a.yaml # one\n",
	}
	names := slices.Sorted(maps.Keys(base))
	alone, sides := worker(t), []*sandbox.Worker{worker(t), worker(t)}
	wantBase := base.readSide(t, alone, nil)
	differing := 0
	for seed := range uint64(30) {
		random, head := rand.New(rand.NewPCG(seed, 0)), maps.Clone(base) //nolint:gosec // It is meant to repeat.
		for range 1 + random.IntN(3) {
			name := names[random.IntN(len(names))]
			switch random.IntN(4) {
			case 0:
				delete(head, name)
			case 1:
				head[name] = "{{/* moved down */ -}}\n" + base[name]
			case 2:
				head[name] = "# moved down\n" + base[name]
			default:
				head[name] = strings.ReplaceAll(base[name], "one", "two")
			}
		}
		want, got := [][]string{wantBase, head.readSide(t, alone, nil)}, make([][]string, 2)
		memo, parsed := &sandbox.Memo{}, &cache.Shared{}
		var readers sync.WaitGroup
		for i, side := range []files{base, head} {
			sides[i].Memo = memo
			readers.Go(func() { got[i] = side.readSide(t, sides[i], parsed) })
		}
		readers.Wait()
		for i := range got {
			if !slices.Equal(got[i], want[i]) {
				t.Fatalf("seed %d, side %d:\n%s\nwithout sharing:\n%s", seed, i, got[i], want[i])
			}
		}
		if !slices.Equal(want[0], want[1]) {
			differing++
		}
	}
	if differing < 20 {
		t.Errorf("only %d changes made a difference", differing)
	}
}
