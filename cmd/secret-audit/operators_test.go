package main

import (
	"path/filepath"
	"slices"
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
	for _, c := range []struct {
		group, namespace string
		level            api.Level
	}{
		{"observability", ident.Any, api.Indirect},
		{"release-managers", ident.Any, api.Indirect},
		{"dba", "billing-prod", api.Indirect},
		{"data-scientists", "analytics-prod", api.Indirect},
		{"ci-maintainers", "ci", api.Indirect},
		{"backup-operators", "storefront-prod", api.Indirect},
		{"dashboard-authors", "accounts-prod", api.Conditional},
		{"log-admins", "billing-prod", api.Conditional},
		{group: "docs"},
		{group: "network"},
		{group: "support"},
	} {
		for _, input := range []string{"--filename=" + dump, "--kubeconfig=" + p.Kubeconfig} {
			access := ask(t, "access", "group:oidc:"+c.group, "--conditional", input).Access
			reaches := slices.ContainsFunc(access, func(a api.Access) bool {
				return a.Level == c.level && a.Secrets.Covers(ident.EveryIn(c.namespace))
			})
			if isReader := c.namespace != ""; isReader && !reaches || !isReader && len(access) > 0 {
				t.Errorf("%s with %s: want %s access to %q, got %v", c.group, input, c.level, c.namespace, access)
			}
		}
	}
}
