// Package repotest reads a small repository as a scan does, for the table tests of the sources.
package repotest

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/source/tree"
)

// Remote is the address of the repository that Read reads.
const Remote = "https://git.example.com/shop"

var worker sandbox.Worker

// Main is the TestMain of a package that calls Read.
func Main(m *testing.M) {
	tree.ServeIfWorker(os.Args)
	defer worker.Close()
	m.Run()
}

// Result is what a repository gave.
type Result struct {
	// Accounts has the ServiceAccounts, sorted, each as CLUSTER/NAMESPACE/NAME without the parts that are not known.
	Accounts []string
	// Objects has all objects by name.
	Objects map[string]source.Object
	Gaps    []api.Gap
}

// Read unpacks a txtar archive and reads one of its folders. fetcher may be nil.
func Read(t *testing.T, archive, dir string, fetcher *fetch.Fetcher) Result {
	t.Helper()
	root := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(root, files)
	}
	opened, _, notOpened := repo.WorkDir(root).Open(".", ".", false)
	if err != nil || notOpened != nil {
		t.Fatal(err, notOpened)
	}
	batches := map[string]*source.Batch{"": {}}
	reader := &tree.Reader{Tree: opened, Sink: batches[""], Worker: &worker, Done: tree.Done{}, Roots: []string{"."}}
	reader.Excluded = func(string) bool { return false }
	reader.Remotes = func() []string { return []string{Remote} }
	reader.Cluster = func(cluster source.Cluster) source.Sink {
		if !cluster.Apart {
			return batches[""]
		}
		batches[cluster.Name] = &source.Batch{}
		return batches[cluster.Name]
	}
	reader.Fetching(fetcher)
	reader.Folder(context.WithoutCancel(t.Context()), dir) // The worker outlives the test that starts it.

	result := Result{Objects: map[string]source.Object{}}
	for cluster, batch := range batches {
		result.Gaps = append(result.Gaps, batch.Gaps...)
		for _, o := range batch.Objects {
			parsed, _ := manifest.ParseJSON(o.JSON, 1)
			name, namespace := manifest.Text(parsed, "metadata", "name"), manifest.Text(parsed, "metadata", "namespace")
			if namespace == "" {
				namespace = o.Origin.Namespace
			}
			result.Objects[name] = o
			if o.Kind == "ServiceAccount" {
				result.Accounts = append(result.Accounts, path.Join(cluster, namespace, name))
			}
		}
	}
	slices.Sort(result.Accounts)
	return result
}

// Expect checks the ServiceAccounts, given with spaces between them. It wants one gap whose reason has whyGap in it, or none where that is empty.
func (r Result) Expect(t *testing.T, accounts, whyGap string) {
	t.Helper()
	if diff := cmp.Diff(accounts, strings.Join(r.Accounts, " ")); diff != "" {
		t.Errorf("ServiceAccounts (-want +got):\n%s", diff)
	}
	isWanted := len(r.Gaps) == 1 && strings.Contains(r.Gaps[0].Why, whyGap)
	if whyGap == "" && len(r.Gaps) > 0 || whyGap != "" && !isWanted {
		t.Errorf("got the gaps %+v, want %q", r.Gaps, whyGap)
	}
}

// Account is a ServiceAccount as a YAML document.
func Account(name string) string {
	return "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: " + name + "\n"
}
