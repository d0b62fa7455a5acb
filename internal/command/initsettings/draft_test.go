package initsettings

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/settings"
	"secret-audit/internal/testutil/fixture"
)

var teamNames = []string{"cart", "search", "payments", "mail"}

// teamNamespaces has a namespace for each team, with the Secrets db and tls, of which a pod has db.
func teamNamespaces() string {
	var text strings.Builder
	for _, team := range teamNames {
		text.WriteString(strings.ReplaceAll(`
Namespace TEAM-prod team: TEAM
Secret TEAM-prod/db
Secret TEAM-prod/tls
Pod TEAM-prod/app spec: {containers: [{name: main, image: app, envFrom: [{secretRef: {name: db}}]}]}
`, "TEAM", team))
	}
	return text.String()
}

func reads(team string, names ...string) string {
	return fixture.Grant(team+"-devs", team+"-prod", "get", "secrets", names...)
}

func enters(team string) string {
	return fixture.Grant(team+"-devs", team+"-prod", "create", "pods/exec")
}

// draftedFor lays the draft for one cluster over another.
func draftedFor(t *testing.T, today, later string) (*graph.Graph, *allowlist.Access) {
	t.Helper()
	owners, entries := draftSettings(graph.Build(fixture.Inventory(t, today), graph.Options{}))
	g := graph.Build(fixture.Inventory(t, today+later), graph.Options{})
	return g, allowlist.In(g, allowlist.Options{Settings: &settings.Settings{Owners: owners, Expected: entries}})
}

func TestDraftAcceptsOnlyAccessThatExists(t *testing.T) {
	const metrics = `
Deployment mail-prod/kube-state-metrics spec: {template: {spec: {serviceAccountName: kube-state-metrics, containers: [{name: main, image: example.com/kube-state-metrics}]}}}
Role mail-prod/kube-state-metrics rules: [{verbs: [list], apiGroups: [""], resources: [secrets]}]
RoleBinding mail-prod/kube-state-metrics roleRef: {kind: Role, name: kube-state-metrics}, subjects: [{kind: ServiceAccount, name: kube-state-metrics}]
`
	convention := reads("cart") + reads("search") + reads("mail")
	payments := ident.Group("payments-devs")
	exporter := ident.Account("mail-prod", "kube-state-metrics")
	tests := []struct {
		name, grants string
		subject      ident.Subject
		secret       string
		want         bool
	}{
		{"a team that follows the convention", convention, ident.Group("cart-devs"), "cart-prod/tls", true},
		{"a team with no right", convention, payments, "payments-prod/db", false},
		{"a team that comes later", convention, ident.Group("ads-devs"), "ads-prod/db", true},
		{"a team's one Secret", convention + reads("payments", "db"), payments, "payments-prod/db", true},
		{"beside a team's one Secret", convention + reads("payments", "db"), payments, "payments-prod/tls", false},
		{"what a pod has, by exec", convention + enters("payments"), payments, "payments-prod/db", true},
		{"what no pod has, by exec", convention + enters("payments"), payments, "payments-prod/tls", false},
		{"another team's name of a Secret", reads("cart", "db") + reads("payments", "tls"), payments, "payments-prod/db", false},
		{"beside a lone team's one Secret", reads("payments", "db"), payments, "payments-prod/tls", false},
		{"an add-on in its namespace", metrics, exporter, "mail-prod/db", true},
		{"an add-on beyond its namespace", metrics, exporter, "cart-prod/db", false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, access := draftedFor(t, teamNamespaces()+test.grants, "Namespace ads-prod team: ads\n")
			namespace, name, _ := strings.Cut(test.secret, "/")
			if got := access.Covering(test.subject, ident.Scope{Namespace: namespace, Name: name}) != nil; got != test.want {
				t.Errorf("accepted is %t, want %t", got, test.want)
			}
		})
	}
}

func TestDraftEqualsEachTeamsReach(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // It is seeded on purpose.
		grants := ""
		for _, team := range teamNames {
			choices := []string{"", reads(team), reads(team), reads(team, "db"), reads(team, "db", "tls"), enters(team)}
			grants += choices[r.IntN(len(choices))]
		}
		g, access := draftedFor(t, teamNamespaces()+grants, "")
		for _, team := range teamNames {
			subject := ident.Group(fmt.Sprint(team, "-devs"))
			for _, secret := range g.Inventory().Secrets {
				reached := g.Reach(subject, api.Indirect).Has(secret.Scope())
				if accepted := access.Covering(subject, secret.Scope()) != nil; accepted != reached {
					t.Fatalf("seed %d: %s on %s: accepted %t, reached %t, with\n%s", seed, subject, secret.Scope(), accepted, reached, grants)
				}
			}
		}
	}
}
