package rules_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/rules"
)

// tenantWorkload is one of five that every tenant runs, each from a file of its own.
func tenantWorkload(i int) *facts.Workload {
	file, app := fmt.Sprint("tenant-", i/5, ".yaml"), fmt.Sprint("app-", i%5)
	return &facts.Workload{
		About: facts.About{Object: ident.Object{Kind: "Deployment", Namespace: fmt.Sprint("tenant-", i/5), Name: app}},
		Sources: []facts.Source{
			// In the first tenant's file both stand on one line, and in the others they do not.
			{Kind: "Secret", Name: app + "-env", Ways: []string{"env"}, Location: ident.Location{File: file, Line: 1}},
			{Kind: "Secret", Name: app + "-tls", Ways: []string{"volume"}, Mode: 0o777, Location: ident.Location{File: file, Line: 1 + i/5}},
		},
	}
}

func load(tb testing.TB, unfiltered bool) *rules.Engine {
	tb.Helper()
	engine, err := rules.Load(tb.Context(), rules.Options{Unfiltered: unfiltered})
	if err != nil {
		tb.Fatal(err)
	}
	return engine
}

func TestRememberedVerdictsHaveTheirOwnLocations(t *testing.T) {
	remembering, plain := load(t, false), load(t, true)
	for i := range 15 {
		got, err := remembering.Evaluate(t.Context(), rules.Workload, tenantWorkload(i))
		want, failure := plain.Evaluate(t.Context(), rules.Workload, tenantWorkload(i))
		if err != nil || failure != nil || len(want) != 3 || !reflect.DeepEqual(got, want) {
			t.Fatalf("workload %d: got %+v (%v), want %+v (%v)", i, got, err, want, failure)
		}
	}
}

// oddNames has what a message treats in a way of its own, beside plain names.
var oddNames = []string{"web", "db", "team-1", "a.b", "0", "*", "", "Ann", "it's", "a b", "%s", "$(id)", "é"}

func randomSubject(r *rand.Rand, name func() string) *facts.Subject {
	view := func() facts.View {
		v := facts.View{Any: r.IntN(4) > 0, Secrets: r.IntN(3), Namespaces: 4 * r.IntN(2), Trimmed: r.IntN(4) == 0}
		for range 1 + r.IntN(4) {
			v.Scopes = append(v.Scopes, ident.Scope{Namespace: name(), Name: name()})
		}
		return v
	}
	return &facts.Subject{Name: name(), Home: name(), Indirect: view(), Foreign: view(), Unintended: view(), Conditional: view()}
}

func appliedSecret(name func() string) *credentials.Facts {
	const annotation = "kubectl.kubernetes.io/last-applied-configuration"
	return &credentials.Facts{
		Object:   ident.Object{Kind: "Secret", Namespace: name(), Name: name()},
		Observed: true,
		Secret:   &credentials.Secret{Applied: []credentials.Applied{{Annotation: annotation, Field: annotation, Clear: []string{"password"}}}},
	}
}

func TestRememberedVerdictsHaveTheirOwnNames(t *testing.T) {
	remembering, plain := load(t, false), load(t, true)
	r := rand.New(rand.NewPCG(18, 1)) //nolint:gosec // It is meant to repeat.
	name := func() string { return oddNames[r.IntN(1+r.IntN(len(oddNames)))] }
	compared := 0
	for range 300 {
		for input, given := range map[rules.Input]any{rules.Subject: randomSubject(r, name), rules.Object: appliedSecret(name)} {
			got, err := remembering.Evaluate(t.Context(), input, given)
			want, failure := plain.Evaluate(t.Context(), input, given)
			if err != nil || failure != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %+v (%v), want %+v (%v)", rules.JSON(given), got, err, want, failure)
			}
			compared += len(want)
		}
	}
	if compared < 1000 {
		t.Errorf("only %d verdicts were compared", compared)
	}
}

func BenchmarkReads(b *testing.B) {
	tenantSecret := func(i int) any { return appliedSecret(func() string { return fmt.Sprint("tenant-", i) }) }
	benchmarkRemembered(b, "reads", rules.Workload, func(i int) any { return tenantWorkload(i) })
	benchmarkRemembered(b, "quotes", rules.Object, tenantSecret)
}

func benchmarkRemembered(b *testing.B, key string, input rules.Input, given func(i int) any) {
	b.Helper()
	for name, unfiltered := range map[string]bool{"with ": false, "without ": true} {
		b.Run(name+key, func(b *testing.B) {
			engine := load(b, unfiltered)
			for i := 0; b.Loop(); i++ {
				if _, err := engine.Evaluate(b.Context(), input, given(i)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
