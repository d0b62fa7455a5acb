package gitops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
)

// toySpec is the spec of a made-up deployer, which shows that the queue needs to know no real one.
type toySpec struct {
	// Needs names a ConfigMap that the object waits for, and Makes one that it deploys.
	Needs string `json:"needs"`
	Makes string `json:"makes"`
	To    string `json:"to"`
}

func object(apiVersion, kind, name, spec string) source.Object {
	text := fmt.Sprintf(`{"metadata": {"name": %q}, "spec": {%s}}`, name, spec)
	return source.Object{APIVersion: apiVersion, Kind: kind, JSON: []byte(text)}
}

func toy(kind, name, spec string) source.Object {
	return object("toy.example.com/v1", kind, name, spec)
}

// toyQueue notes in rendered each object that it follows, with a ? after one that lacked what it needs.
func toyQueue(rendered *[]string) *Queue {
	ready := func(o *Object) bool {
		var spec toySpec
		return o.Decode(&spec) && (spec.Needs == "" || o.Find(Reference{Kind: "ConfigMap", Name: spec.Needs}) != nil)
	}
	render := func(_ context.Context, o *Object) {
		var spec toySpec
		o.Decode(&spec)
		*rendered = append(*rendered, o.Name+map[bool]string{false: "?"}[ready(o)])
		if spec.Makes != "" {
			o.Deploy(spec.To, &source.Batch{Objects: []source.Object{object("v1", "ConfigMap", spec.Makes, "")}})
		}
	}
	needs := func(o *Object) Need {
		if ready(o) {
			return NeedsNothing
		}
		return NeedsValues
	}
	deployer := &Deployer{TimingFields: []string{"interval"}, Kinds: []Kind{
		{Group: "toy.example.com", Name: "Sync", Role: Sync, Needs: needs, Render: render},
		{Group: "toy.example.com", Name: "Release", Role: Release, Render: render},
	}}
	files := fstest.MapFS{"apps/web/a.yaml": {}}
	return &Queue{Deployers: NewRegistry(deployer), Repository: Repository{
		Tree:    repo.Tree{FS: files, Show: func(name string) string { return name }},
		Roots:   []string{"."},
		Remotes: func() []string { return []string{"git@git.example.com:shop/deploy.git"} },
	}}
}

func TestTheOrderInWhichObjectsAreFollowed(t *testing.T) {
	for name, c := range map[string]struct {
		objects []source.Object
		extent  Extent
		want    string
	}{
		"by name":                   {[]source.Object{toy("Sync", "b", ""), toy("Sync", "a", "")}, All, "a b"},
		"after what they need":      {[]source.Object{toy("Sync", "a", `"needs": "x"`), toy("Sync", "b", `"makes": "x"`)}, All, "b a"},
		"not before they are ready": {[]source.Object{toy("Sync", "a", `"needs": "x"`), toy("Sync", "b", "")}, onlyReady, "b"},
		"in the end all the same":   {[]source.Object{toy("Sync", "a", `"needs": "x", "makes": "y"`), toy("Sync", "b", `"needs": "y"`)}, All, "a? b"},
		"releases last":             {[]source.Object{toy("Release", "a", ""), toy("Sync", "b", `"needs": "x"`)}, All, "b? a"},
		"releases held back":        {[]source.Object{toy("Release", "a", ""), toy("Sync", "b", `"needs": "x"`)}, ExceptReleases, "b?"},
		"each spec once":            {[]source.Object{toy("Sync", "a", `"to": "", "needs": ""`), toy("Sync", "a", `"needs": "", "to": ""`)}, All, "a"},
		"no kind of another group":  {[]source.Object{object("other.example.com/v1", "Sync", "a", "")}, All, ""},
	} {
		var rendered []string
		q := toyQueue(&rendered)
		q.Add(t.Context(), "", &source.Batch{Objects: c.objects})
		q.Drain(t.Context(), c.extent)
		if got := strings.Join(rendered, " "); got != c.want {
			t.Errorf("%s: followed %q, want %q", name, got, c.want)
		}
	}
}

func TestWhichEntryPointsAreOtherClusters(t *testing.T) {
	makes, needs := toy("Sync", "a", `"makes": "x"`), toy("Sync", "z", `"needs": "x"`)
	for name, c := range map[string]struct {
		first, second []source.Object
		apart         string
		findsConfig   bool
	}{
		"with different syncs":  {[]source.Object{makes}, []source.Object{needs}, "", true},
		"with the same sync":    {[]source.Object{makes}, []source.Object{toy("Sync", "a", ""), needs}, "first second", false},
		"with the same release": {[]source.Object{makes, toy("Release", "r", "")}, []source.Object{toy("Release", "r", ""), needs}, "", true},
		"with a destination":    {[]source.Object{toy("Sync", "a", `"makes": "y", "to": "edge"`)}, []source.Object{needs}, "edge", false},
	} {
		var rendered, apart []string
		q := toyQueue(&rendered)
		q.Add(t.Context(), "first", &source.Batch{Objects: c.first})
		q.Add(t.Context(), "second", &source.Batch{Objects: c.second})
		q.Drain(t.Context(), All)
		q.Deliver(func(cluster source.Cluster) source.Sink {
			if cluster.Apart {
				apart = append(apart, cluster.Name)
			}
			return &source.Batch{}
		})
		if strings.Join(apart, " ") != c.apart || slices.Contains(rendered, "z") != c.findsConfig {
			t.Errorf("%s: %q are apart, and %q were followed", name, apart, rendered)
		}
	}
}

func parseToy(spec string) *Object { return parse(toy("Sync", "a", spec), toyQueue(nil).scope("", "")) }

func TestCheckout(t *testing.T) {
	const own = "https://git.example.com/shop/deploy"
	for name, c := range map[string]struct {
		address, revision, path string
		copied                  bool
		failure                 string
		gaps, notes             int
	}{
		"this repository":         {address: own, path: "./apps/web"},
		"in another spelling":     {address: "ssh://git@GIT.example.com:22/shop/deploy.git/", revision: "refs/heads/main", path: "/apps/web/"},
		"a path above the root":   {address: own, path: "../../apps/web"},
		"another revision":        {address: own, revision: "v1.0.0", path: "apps/web", gaps: 1},
		"an address to fill in":   {address: "${REPO}", path: "apps/web", notes: 1},
		"a path that is absent":   {address: own, path: "apps/db", failure: "is not in this repository"},
		"another repository":      {address: own + "-other", path: "apps/web", failure: "its source is another repository"},
		"copied, with no address": {path: "apps/web", copied: true, failure: "copied from a cluster"},
	} {
		o := parseToy("")
		o.copied = c.copied
		git := GitSource{DefinedBy: o}
		git.URL = c.address
		git.Revision = c.revision
		folder, failure := o.Checkout(t.Context(), git, c.path)
		if c.failure == "" && folder.Dir != "apps/web" || c.failure != "" && (failure == nil || !strings.Contains(failure.Why, c.failure)) {
			t.Errorf("%s: got %q and %v", name, folder.Dir, failure)
		}
		if len(o.scope.Gaps) != c.gaps || len(o.scope.Notes) != c.notes {
			t.Errorf("%s: got the gaps %v and the notes %v", name, o.scope.Gaps, o.scope.Notes)
		}
	}
}

func TestTimingFieldsAreNoInputsOfAGap(t *testing.T) {
	plain := parseToy(`"makes": "x"`).Inputs().Done().Digest
	for spec, same := range map[string]bool{`"makes": "x", "interval": "1h"`: true, `"makes": "y"`: false} {
		if got := parseToy(spec).Inputs().Done().Digest == plain; got != same {
			t.Errorf("%s: the inputs are the same: %v", spec, got)
		}
	}
}

func TestAFileStaysBelowItsRoot(t *testing.T) {
	folder := Folder{Root: "clone", Dir: "clone/charts/web"}
	for written, want := range map[string]string{
		"values.yaml":           "clone/charts/web/values.yaml",
		"../shared.yaml":        "clone/charts/shared.yaml",
		"/env/prod.yaml":        "clone/env/prod.yaml",
		"../../../outside.yaml": "clone/outside.yaml",
	} {
		if got := folder.File(written); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string][2]bool{
		"apiVersion: toy.example.com/v1\nkind: Sync":           {true, true},
		`{"apiVersion": "toy.example.com/v1", "kind": "Sync"}`: {true, true},
		"apiVersion: toy.example.com/v1\nkind: Release":        {true, false},
		"apiVersion: other.example.com/v1\nkind: Sync":         {false, false},
	} {
		if deploys, isSync := toyQueue(nil).Deployers.Mentions([]byte(text)); [2]bool{deploys, isSync} != want {
			t.Errorf("%q: got %v and %v, want %v", text, deploys, isSync, want)
		}
	}
}
