package installed_test

import (
	"fmt"
	"strings"
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/testutil/fixture"
)

// install is an add-on's Deployment and its account's bindings, in the namespace tools.
type install struct{ image, account, binding string }

func (i install) manifests(clusterRules, localRules string) string {
	return strings.NewReplacer("IMAGE", i.image, "ACCOUNT", i.account, "BINDING", i.binding).Replace(fmt.Sprintf(`
Secret apps/db
Deployment apps/web spec: {template: {spec: {containers: [{name: main, image: web}]}}}
Deployment tools/ACCOUNT spec: {template: {spec: {serviceAccountName: ACCOUNT, containers: [{name: main, image: "IMAGE"}]}}}
ClusterRole BINDING rules: [%s]
ClusterRoleBinding BINDING roleRef: {kind: ClusterRole, name: BINDING}, subjects: [{kind: ServiceAccount, namespace: tools, name: ACCOUNT}]
Role tools/BINDING rules: [%s]
RoleBinding tools/BINDING roleRef: {kind: Role, name: BINDING}, subjects: [{kind: ServiceAccount, namespace: tools, name: ACCOUNT}]
`, clusterRules, localRules))
}

func rule(verbs, group, resources string) string {
	return fmt.Sprintf("{verbs: [%s], apiGroups: [%q], resources: [%s]},", verbs, group, resources)
}

func TestStockRolesAreKnownByTheirRules(t *testing.T) {
	metrics := install{"example.com/kube-state-metrics:v2.13.0", "kube-state-metrics", "kube-state-metrics"}
	certificates := install{"quay.io/jetstack/cert-manager-controller:v1.16.0", "cert-manager", "cert-manager-controller"}
	kyverno := install{"ghcr.io/kyverno/kyverno:v1.14.0", "kyverno-admission-controller", "kyverno:admission-controller"}
	lists := rule("list, watch", "", "secrets, pods")
	issues := rule("get, create, patch", "", "secrets") + rule("create", "", "pods")
	webhooks := rule("create, update", "admissionregistration.k8s.io", "mutatingwebhookconfigurations")
	everything := rule(`"*"`, "*", `"*"`)
	tests := []struct {
		name           string
		install        install
		cluster, local string
		want           bool
	}{
		{"as published", metrics, lists, "", true},
		{"a further verb that reads", metrics, lists + rule("get", "", "secrets"), "", true},
		{"a further rule that starts no route", metrics, lists + rule("list", "apps", "deployments"), "", true},
		{"in one namespace", metrics, "", lists, true},
		{"every right", metrics, everything, "", false},
		{"creates pods", metrics, lists + rule("create", "", "pods"), "", false},
		{"creates pods at home", metrics, lists, rule("create", "", "pods"), false},
		{"mints tokens by two rules", metrics, lists + rule("create", "", "secrets"), "", false},
		{"impersonates", metrics, lists + rule("impersonate", "", "serviceaccounts"), "", false},
		{"runs pods as published", certificates, issues, "", true},
		{"enters pods, which it can already run", certificates, issues + rule("create", "", "pods/exec"), "", true},
		{"runs pods and proxies to nodes", certificates, issues + rule("get", "", "nodes/proxy"), "", false},
		{"runs pods and has every right", certificates, everything, "", false},
		{"reads at home as published", kyverno, webhooks, lists, true},
		{"reads everywhere", kyverno, webhooks + lists, lists, false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := graph.Build(fixture.Inventory(t, test.install.manifests(test.cluster, test.local)), graph.Options{})
			if _, got := g.Stock(ident.Account("tools", test.install.account)); got != test.want {
				t.Errorf("stock is %t, want %t", got, test.want)
			}
		})
	}
}

func TestStockRoleKeepsToItsSecretNames(t *testing.T) {
	stock := addons.Stock{Routes: []string{"read"}, SecretNames: []string{"certs"}}
	for name, want := range map[string]bool{"certs": true, "other": false, "": false} {
		if got := stock.Allows(addons.Right{Route: "read", Name: name}); got != want {
			t.Errorf("a read of %q is allowed: %t, want %t", name, got, want)
		}
	}
}

func TestEachBuiltInStockEntryComparesRules(t *testing.T) {
	for _, addon := range addons.Catalogue(nil) {
		for i := range addon.Stock {
			if !addon.Stock[i].ComparesRules() {
				t.Errorf("%s: stock entry %d has no routes", addon.Name, i)
			}
		}
	}
}
