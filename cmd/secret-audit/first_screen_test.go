package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/testutil/testenv"
)

// TestFirstScreenOfACompany reads a cluster with 17 add-ons and some planted mistakes. first-screen.txtar has a small one.
func TestFirstScreenOfACompany(t *testing.T) {
	if testenv.Shared() == "" {
		t.Skip("SECRET_AUDIT_SHARED is not set")
	}
	t.Chdir(filepath.Join(testenv.Shared(), "real"))
	t.Setenv("COLUMNS", "120")
	const height = 45
	screen := strings.Join(strings.SplitAfterN(succeed(t, "scan", "-f", "company"), "\n", height+1)[:height], "")
	for _, want := range []string{"Through Flux", "--default-service-account", "user:oidc:bob@example.com can read", "sa:ci/jenkins can read"} {
		if !strings.Contains(screen, want) {
			t.Errorf("the first screen lacks %q:\n%s", want, screen)
		}
	}
	var report api.Report
	must(t, json.Unmarshal([]byte(succeed(t, "scan", "-f", "company", "-o", "json")), &report))
	stock := 0
	for _, f := range report.Findings {
		if f.Addon == "" {
			continue
		}
		stock++
		if strings.Contains(screen, f.Subject.String()) {
			t.Errorf("the first screen names %s, which is part of %s", f.Subject, f.Addon)
		}
	}
	if stock == 0 {
		t.Error("no account was recognised as an add-on's")
	}
}
