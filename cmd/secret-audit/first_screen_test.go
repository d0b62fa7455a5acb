package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"secret-audit/internal/api"
)

func TestFirstScreenOfACompany(t *testing.T) { forEachCompany(t, checkFirstScreen) }

// checkFirstScreen wants the planted mistakes on the first screen, and no add-on's own account.
func checkFirstScreen(t *testing.T, dump string) {
	t.Helper()
	t.Chdir(filepath.Dir(dump))
	t.Setenv("COLUMNS", "120")
	const height = 45
	lines := strings.SplitAfter(succeed(t, "scan", "-f", "company"), "\n")
	screen := strings.Join(lines[:min(height, len(lines))], "")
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
