package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/model/addons"
)

const addonClusters = "../../testdata/addons"

// TestAddons compares the exact answers for each cluster in testdata/addons, from files and from their snapshot.
func TestAddons(t *testing.T) {
	for _, file := range matching(t, addonClusters+"/*.yaml") {
		for _, cluster := range sketches(t, file) {
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+cluster.Name, func(t *testing.T) {
				input := cluster.write(t)
				if cluster.Findings != nil {
					sameLines(t, cluster.Findings, accessFindings(ask(t, append(input, "scan")...)))
					return
				}
				sameLines(t, cluster.Want, throughAddons(ask(t, append(input, "who-can", "-A", "--conditional")...)))

				saved := filepath.Join(t.TempDir(), "cluster.snapshot")
				succeed(t, append(input, "snapshot", saved)...)
				sameLines(t, cluster.Want, throughAddons(ask(t, "who-can", "-A", "--conditional", "-f", saved, "--kube-version", sketchedVersion)))
			})
		}
	}
}

func TestEveryAddonHasAnOpenAndAClosedCase(t *testing.T) {
	for _, a := range addons.Catalogue(nil) {
		if len(a.Routes)+len(a.Copies) == 0 {
			continue
		}
		open, closed := false, false
		for _, cluster := range sketches(t, filepath.Join(addonClusters, a.Name+".yaml")) {
			want := strings.Join(cluster.Want, "\n")
			open = open || strings.Contains(want, "operator/"+a.Name)
			closed = closed || cluster.Findings == nil && slices.ContainsFunc(cluster.May, func(right string) bool {
				subject := strings.Fields(right)[0]
				return !strings.HasPrefix(subject, "sa:") && !strings.Contains(want, subject+" ")
			})
		}
		if !open || !closed {
			t.Errorf("testdata/addons/%s.yaml needs someone who gets through the add-on, and someone with a right who does not", a.Name)
		}
	}
}

// throughAddons has a line for each entry of a user or group whose chain goes through an add-on.
func throughAddons(doc answer) []string {
	var lines []string
	for _, entry := range doc.Access {
		var routes []string
		for _, step := range entry.Path {
			routes = append(routes, strings.TrimSuffix(string(step.Route)+"/"+step.Addon, "/"))
		}
		through := slices.ContainsFunc(entry.Path, func(step api.Step) bool { return step.Route == api.Operator })
		if through && !entry.Builtin && entry.Subject.Namespace == "" {
			lines = append(lines, fmt.Sprintf("%s %s %s/%s %s", entry.Subject, entry.Level, entry.Secrets.Namespace, entry.Secrets.Name, strings.Join(routes, ",")))
		}
	}
	return lines
}

// accessFindings has a line for each finding about a subject, with the add-on that it is folded into.
func accessFindings(doc answer) []string {
	var lines []string
	for _, f := range doc.Findings {
		if f.IsAccess() {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Subject, f.Rule, f.Addon)))
		}
	}
	return lines
}

func sameLines(t *testing.T, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
