package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/testenv"
)

// TestManyAddons restores the dump of a cluster with 17 add-ons to a real server.
func TestManyAddons(t *testing.T) {
	if testenv.Shared() == "" {
		t.Skip("SECRET_AUDIT_SHARED is not set")
	}
	dump := filepath.Join(testenv.Shared(), "real", "company")
	p := testenv.New(t)
	must(t, p.Restore(t.Context(), objectsIn(t, filepath.Join(dump, "*.json"))))
	live := "--kubeconfig=" + p.Kubeconfig

	// A Helm release made this one, and nothing in the cluster names it.
	if unused, _ := unusedIn(t, live); !slices.Equal(unused, []string{"payments-prod/billing"}) {
		t.Errorf("called unused: %v", unused)
	}
	if diff := cmp.Diff(linksIn(t, "-f", dump), linksIn(t, live)); diff != "" {
		t.Errorf("links (-files +live):\n%s", diff)
	}
	if diff := cmp.Diff(comparableFindings(t, "-f", dump), comparableFindings(t, live)); diff != "" {
		t.Errorf("findings (-files +live):\n%s", diff)
	}
}

// comparableFindings leaves out what files cannot show, which is absence, and what restoring changes, which is age.
func comparableFindings(t *testing.T, input ...string) []string {
	t.Helper()
	// A binding names this account, and only a server can show that it does not exist.
	const absent = "sa:flux-system/source-watcher-controller"
	var lines []string
	for _, f := range ask(t, append([]string{"scan"}, input...)...).Findings {
		if f.Subject.String() != absent && !slices.Contains([]string{"unused-secret", "missing-reference", "dangling-binding", "stale-value"}, f.Rule) {
			lines = append(lines, f.Rule+" "+f.Subject.String()+" "+f.Object.String()+" "+f.Field)
		}
	}
	slices.Sort(lines)
	return lines
}
