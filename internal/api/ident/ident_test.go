package ident

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestGlobAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded, so that a failure repeats.
	word := func(letters string) string {
		text := make([]byte, random.IntN(6))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	for range 5000 {
		pattern, text := word("a[/**"), word("a[/")
		expression := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		if got := Glob(pattern, text); got != expression.MatchString(text) {
			t.Fatalf("Glob(%q, %q) = %t", pattern, text, got)
		}
	}
}

func TestParseSubject(t *testing.T) {
	// The zero Subject stands for an error.
	for text, want := range map[string]Subject{
		"user:oidc:ann":                        User("oidc:ann"),
		"Group:devs":                           Group("devs"),
		"sa:ci/runner":                         Account("ci", "runner"),
		"system:serviceaccount:ci:runner":      Account("ci", "runner"),
		"user:system:serviceaccount:ci:runner": Account("ci", "runner"),
		"user:system:serviceaccount:ci":        {Kind: KindUser, Name: "system:serviceaccount:ci"},
		"system:node:worker":                   Node("worker"),
		"system:masters":                       {},
		"sa:runner":                            {},
		"user:":                                {},
		"ann":                                  {},
	} {
		got, err := ParseSubject(text)
		if got != want || (err != nil) != (want == Subject{}) {
			t.Errorf("%s: got %v (%v), want %v", text, got, err, want)
		}
		if again, _ := ParseSubject(got.String()); again != got {
			t.Errorf("%s is read back as %v", got, again)
		}
	}
}

func TestImpliedGroups(t *testing.T) {
	for subject, want := range map[Subject][]Subject{
		Account("ci", "runner"): {Group("system:serviceaccounts:ci"), AllAccounts, Authenticated},
		Node("worker"):          {AllNodes, Authenticated},
		User("ann"):             {Authenticated},
		Anonymous:               {Unauthenticated},
		Authenticated:           nil,
	} {
		if got := subject.ImpliedGroups(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", subject, got, want)
		}
	}
}

func TestScopes(t *testing.T) {
	for _, c := range []struct {
		a, b             string
		covers, overlaps bool
	}{
		{"*/*", "prod/db", true, true},
		{"prod/*", "db", true, true},
		{"prod/db", "prod/*", false, true},
		{"prod/*", "*/db", false, true},
		{"prod/*", "shop/db", false, false},
		{"*/db", "prod/tls", false, false},
	} {
		a, errA := ParseScope(c.a, "prod")
		b, errB := ParseScope(c.b, "prod")
		if errA != nil || errB != nil || a.Covers(b) != c.covers || a.Overlaps(b) != c.overlaps {
			t.Errorf("%+v: covers is %t, and overlaps %t", c, a.Covers(b), a.Overlaps(b))
		}
	}
	for _, text := range []string{"", "prod/", "/db", "secret/prod/db"} {
		if _, err := ParseScope(text, "prod"); err == nil {
			t.Errorf("%q is taken for a Secret", text)
		}
	}
}

func TestStableName(t *testing.T) {
	for name, want := range map[string]string{
		"db-7b2f9c6kdm": "db",
		"db-production": "db-production",
		"db-7b2f9c6kd":  "db-7b2f9c6kd",
		"-7b2f9c6kdm":   "-7b2f9c6kdm",
	} {
		if got := StableName(name); got != want {
			t.Errorf("StableName(%q) = %q", name, got)
		}
	}
}
