package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/snapshot"
	"secret-audit/internal/testutil/synth"
	"secret-audit/internal/testutil/testenv"
)

const references = "../../testdata/references.yaml"

func objectsIn(t *testing.T, pattern string) []testenv.Object {
	t.Helper()
	objects, err := testenv.ReadObjects(pattern)
	must(t, err)
	return objects
}

// linksIn is a line for each link that a snapshot of some input holds.
func linksIn(t *testing.T, input ...string) []string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "links.snapshot")
	succeed(t, append([]string{"snapshot", name}, input...)...)
	file, err := os.Open(name)
	must(t, err)
	defer file.Close()
	saved, _, err := snapshot.Read(file)
	must(t, err)
	var lines []string
	for _, link := range saved.Inventory.Links {
		lines = append(lines, link.ID.Group+" "+link.ID.String()+": "+link.How+" "+link.Secret.Namespace+"/"+link.Secret.Name)
	}
	slices.Sort(lines)
	return lines
}

// checkLinks compares an input's links with those that the fixtures state.
func checkLinks(t *testing.T, input ...string) {
	t.Helper()
	var want []string
	for _, o := range objectsIn(t, references) {
		group := kinds.TypeOf(o.GetAPIVersion(), o.GetKind()).ShownGroup()
		id := ident.Object{Group: group, Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
		for link := range strings.SplitSeq(o.GetAnnotations()["links"], ", ") {
			if link != "" {
				want = append(want, group+" "+id.String()+": "+link)
			}
		}
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, linksIn(t, input...)); diff != "" {
		t.Errorf("links (-stated +found):\n%s", diff)
	}
}

func TestReferencesFromFiles(t *testing.T) { checkLinks(t, "-f", references) }

func TestEveryRowWithSecretsHasAFixture(t *testing.T) {
	have := map[kinds.Type]bool{}
	for _, o := range objectsIn(t, references) {
		have[kinds.TypeOf(o.GetAPIVersion(), o.GetKind())] = true
	}
	for row := range kinds.Rows() {
		if len(row.Secrets) > 0 && !have[row.Type] {
			t.Errorf("testdata/references.yaml has no %s of the group %q", row.Kind, row.Group)
		}
	}
}

// unusedIn lists the Secrets that a scan calls unused, and tells whether the scan is complete.
func unusedIn(t *testing.T, input ...string) (unused []string, complete bool) {
	t.Helper()
	doc := ask(t, append([]string{"scan"}, input...)...)
	if slices.ContainsFunc(doc.Gaps, func(gap api.Gap) bool { return !gap.Tolerated }) {
		t.Errorf("the scan has gaps that count: %v", doc.Gaps)
	}
	for _, f := range doc.Findings {
		if f.Rule == "unused-secret" {
			unused = append(unused, f.Object.Namespace+"/"+f.Object.Name)
		}
	}
	slices.Sort(unused)
	return unused, doc.Complete
}

func TestReferencesLive(t *testing.T) {
	p := testenv.New(t)
	objects := slices.Concat(objectsIn(t, references), objectsIn(t, save(t, "more.yaml", elsewhere)))
	must(t, p.Restore(t.Context(), objects))
	// This user lists everything that Kubernetes has, and no custom kind.
	for _, group := range []string{"", "apps", "batch", "networking.k8s.io", "storage.k8s.io", kinds.RBACGroup} {
		must(t, p.Load(t.Context(), slices.Values(synth.Grant("", "lists-"+group, synth.Rule("list", group, "*"), synth.User("ann")))))
	}
	must(t, p.Settle(t.Context()))
	live := "--kubeconfig=" + p.Kubeconfig

	checkLinks(t, live)
	if unused, complete := unusedIn(t, live); !complete || !slices.Equal(unused, []string{"other/forgotten"}) {
		t.Errorf("complete is %t, and called unused: %v", complete, unused)
	}
	if unused, complete := unusedIn(t, live, "--as=ann"); complete || len(unused) > 0 {
		t.Errorf("with custom kinds forbidden, complete is %t, and called unused: %v", complete, unused)
	}
	for secret, line := range map[string]string{"other/far-tls": "Gateway app/web", "other/shared": "Produced by ClusterSecret shared"} {
		if out := succeed(t, "who-can", secret, live); !strings.Contains(out, line) {
			t.Errorf("who-can %s does not say %q:\n%s", secret, line, out)
		}
	}
}

// elsewhere has a Secret that a fixture uses from another namespace, one that a fixture produces in all, and one that none names.
const elsewhere = `
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: other}}
  - {apiVersion: v1, kind: Secret, metadata: {name: far-tls, namespace: other}}
  - {apiVersion: v1, kind: Secret, metadata: {name: shared, namespace: other}}
  - {apiVersion: v1, kind: Secret, metadata: {name: forgotten, namespace: other}}
`
