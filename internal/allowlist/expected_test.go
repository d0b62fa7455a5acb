package allowlist_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/settings"
)

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func randomCluster(r *rand.Rand) *inventory.Inventory {
	inv := &inventory.Inventory{}
	for _, name := range []string{"a", "a-prod", "b", "b-prod"} {
		ns := inventory.Namespace{Labels: map[string]string{"team": pick(r, "a", "b", "a-b", ""), "env": pick(r, "prod", "dev")}}
		ns.ID = ident.Object{Kind: kinds.Namespace, Name: name}
		inv.Namespaces = append(inv.Namespaces, ns)
		for _, secret := range []string{"db", "db-old", "tls"} {
			var store inventory.DataObject
			store.ID = ident.Object{Kind: kinds.Secret, Namespace: name, Name: secret}
			inv.Secrets = append(inv.Secrets, store)
		}
	}
	return inv
}

type entry struct{ subject, secrets, env string }

// expects is the manual's meaning of an entry, for one subject and one Secret.
func (e entry) expects(inv *inventory.Inventory, subject ident.Subject, secret ident.Scope) bool {
	labels := inv.NamespaceLabels(secret.Namespace)
	pattern := strings.NewReplacer("{owner}", labels["team"], "{namespace}", secret.Namespace).Replace(e.subject)
	for _, ns := range inv.Namespaces {
		rival := ns.Labels["team"]
		isLonger := strings.Contains(e.subject, "{owner}") && rival != labels["team"] && strings.Contains(rival, labels["team"])
		if isLonger && ident.Glob(strings.ReplaceAll(e.subject, "{owner}", rival), subject.String()) {
			return false
		}
	}
	return (labels["team"] != "" || !strings.Contains(e.subject, "{owner}")) &&
		(e.env == "" || e.env == "env="+labels["env"]) &&
		ident.Glob(pattern, subject.String()) && ident.Glob(e.secrets, secret.String())
}

func TestSetsAgreeWithTryingEachSecret(t *testing.T) {
	subjects := []ident.Subject{ident.Group("a-devs"), ident.Group("a-b-devs"), ident.Group("b-prod"), ident.Account("a", "app"), ident.User("ann")}
	expectedPairs := 0
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // It is seeded on purpose.
		inv := randomCluster(r)
		text := "owners: {label: team}\nexpected:\n"
		var entries []entry
		for range 1 + r.IntN(3) {
			e := entry{
				pick(r, "group:{owner}-*", "group:{owner}-devs", "group:*-{owner}-*", "group:{namespace}", "sa:{namespace}/*", "user:ann", "group:a*"),
				pick(r, "*/*", "*/db", "a*/db*", "b/*", "a/tls"),
				pick(r, "", "", "env=prod"),
			}
			entries = append(entries, e)
			text += fmt.Sprintf("- {subjects: %q, secrets: %q, namespaces: %q, reason: a test}\n", e.subject, e.secrets, e.env)
		}
		parsed, err := settings.Parse("settings", []byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		access := allowlist.In(graph.Build(inv, graph.Options{}), allowlist.Options{Settings: parsed})
		for _, subject := range subjects {
			for _, secret := range inv.Secrets {
				scope := secret.Scope()
				want := slices.ContainsFunc(entries, func(e entry) bool { return e.expects(inv, subject, scope) })
				if access.Accepted(subject).Has(scope) != want || (access.Covering(subject, scope) != nil) != want {
					t.Fatalf("seed %d: %s on %s should be %t under\n%s", seed, subject, scope, want, text)
				}
				if want {
					expectedPairs++
				}
			}
		}
	}
	if expectedPairs == 0 {
		t.Fatal("no seed expects anything")
	}
}
