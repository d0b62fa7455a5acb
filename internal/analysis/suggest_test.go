package analysis

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"prod", "prod/db", "prod/payments", "staging/cache", "user:oidc:dev-1", "group:devs", "sa:ci/default"}
	for typed, want := range map[string]string{
		"prd":             "prod",
		"pord":            "prod",
		"Prod":            "prod",
		"test":            "",
		"prod/dv":         "prod/db",
		"prod/ca":         "",
		"prod/paymnets":   "prod/payments",
		"prod/cache":      "staging/cache",
		"user:dev-1":      "user:oidc:dev-1",
		"user:devs":       "group:devs",
		"user:ann":        "",
		"sa:shop/default": "",
	} {
		if got := nearest(typed, known); got != want {
			t.Errorf("nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
