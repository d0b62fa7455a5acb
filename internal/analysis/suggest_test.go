package analysis

import (
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/fixture"
)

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
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestANameThatTheInputLacksIsRefusedOrNoted(t *testing.T) {
	m := modelOf(t, "Secret prod/payments\n"+fixture.Grant("devs", "prod", "get", "secrets"))
	secret := func(namespace, name string) Question {
		return Question{Secrets: ident.Scope{Namespace: namespace, Name: name}}
	}
	group := func(name string) Question { return Question{Secrets: ident.Everything, Subject: ident.Group(name)} }
	for _, c := range []struct {
		question Question
		meant    string
		notes    int
	}{
		{secret("prod", "payments"), "", 0},
		{secret("prod", "paymnets"), "prod/payments", 1},
		{secret("prod", "yet-to-come"), "", 1},
		{secret("pord", "*"), "prod", 1},
		{secret("secret", "payments"), "NAMESPACE/payments", 1},
		{group("devs"), "", 0},
		{group("dves"), "group:devs", 1},
		{group("auditors"), "", 1},
	} {
		run, meant := runWith(t, ""), ""
		if mistake := run.Mistyped(c.question, m); mistake != nil {
			meant = mistake.Meant
		}
		if notes := unknownNameNotes(run.Graph(m, c.question), c.question); meant != c.meant || len(notes) != c.notes {
			t.Errorf("%+v: got the suggestion %q and the notes %v", c, meant, notes)
		}
	}
}
