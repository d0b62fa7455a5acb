package kinds_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/model/kinds"
)

type rule struct {
	APIGroups []string `yaml:"apiGroups"`
	Resources []string
	Verbs     []string
}

func rulesOf(t *testing.T, kustomization string) []rule {
	t.Helper()
	text, err := os.ReadFile("../../../deploy/" + kustomization + "/rbac.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var rules []rule
	for document := range strings.SplitSeq(string(text), "\n---\n") {
		var role struct{ Rules []rule }
		if err := yaml.Unmarshal([]byte(document), &role); err != nil {
			t.Fatal(err)
		}
		rules = append(rules, role.Rules...)
	}
	return rules
}

func lists(rules []rule, t kinds.Type) bool {
	return slices.ContainsFunc(rules, func(r rule) bool {
		return slices.Contains(r.APIGroups, t.Group) && (slices.Contains(r.Resources, "*") || slices.Contains(r.Resources, t.GuessResource()))
	})
}

func TestDeployListsEveryKindOfTheTable(t *testing.T) {
	base, full := rulesOf(t, "base"), rulesOf(t, "full")
	holdValues := []kinds.Type{{Kind: kinds.Secret}, {Group: "clustersecret.io", Kind: "ClusterSecret"}, {Group: "route.openshift.io", Kind: "Route"}}
	for row := range kinds.Rows() {
		listed := row.Version != "" || !row.Builtin() && !row.Type.Bulk()
		switch {
		case slices.Contains(holdValues, row.Type):
			if lists(base, row.Type) || !lists(full, row.Type) {
				t.Errorf("%v holds values, so deploy/full alone must list it", row.Type)
			}
		case listed && !lists(base, row.Type):
			t.Errorf("deploy/base does not list %v", row.Type)
		}
	}
	for _, r := range slices.Concat(base, full) {
		if slices.Contains(r.APIGroups, "*") || !slices.Equal(r.Verbs, []string{"list"}) {
			t.Errorf("%v does more than list groups by name", r)
		}
	}
}
