package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/testenv"
)

// The dump is that of a cluster with common operators, most of which have no data file.
func TestReadersThroughRealOperators(t *testing.T) {
	if testenv.Shared() == "" {
		t.Skip("SECRET_AUDIT_SHARED is not set")
	}
	dump := filepath.Join(testenv.Shared(), "real", "second")
	p := testenv.New(t)
	must(t, p.Restore(t.Context(), objectsIn(t, filepath.Join(dump, "*.json"))))
	inputs := []string{"--filename=" + dump, "--kubeconfig=" + p.Kubeconfig}
	for _, input := range inputs {
		screen := succeed(t, "scan", input)
		beforeOperators, _, _ := strings.Cut(screen, "own ServiceAccounts")
		lines := strings.Split(beforeOperators, "\n")
		firstLines := strings.Join(lines[:min(len(lines), 45)], "\n")
		for _, mistake := range []string{"group:oidc:contractors", "sa:ci/runner", "sa:analytics-prod/exporter can read Secret billing-prod/db", "storefront-prod/orders"} {
			if !strings.Contains(firstLines, mistake) {
				t.Errorf("with %s, the first screen lacks %s:\n%s", input, mistake, screen)
			}
		}
	}
	for _, c := range []struct {
		subject, namespace string
		level              api.Level
	}{
		{"group:oidc:contractors", ident.Any, api.Direct},
		{"sa:ci/runner", ident.Any, api.Direct},
		{"group:oidc:observability", ident.Any, api.Indirect},
		{"group:oidc:release-managers", ident.Any, api.Indirect},
		{"group:oidc:dba", "billing-prod", api.Indirect},
		{"group:oidc:data-scientists", "analytics-prod", api.Indirect},
		{"group:oidc:ci-maintainers", "ci", api.Indirect},
		{"group:oidc:backup-operators", "storefront-prod", api.Indirect},
		{"group:oidc:dashboard-authors", "accounts-prod", api.Conditional},
		{"group:oidc:log-admins", "billing-prod", api.Conditional},
		{subject: "group:oidc:docs"},
		{subject: "group:oidc:network"},
		{subject: "group:oidc:support"},
	} {
		for _, input := range inputs {
			access := ask(t, "access", c.subject, "--conditional", input).Access
			reaches := slices.ContainsFunc(access, func(a api.Access) bool {
				return a.Level == c.level && a.Secrets.Covers(ident.EveryIn(c.namespace))
			})
			if isReader := c.namespace != ""; isReader && !reaches || !isReader && len(access) > 0 {
				t.Errorf("%s with %s: want %s access to %q, got %v", c.subject, input, c.level, c.namespace, access)
			}
		}
	}
}
