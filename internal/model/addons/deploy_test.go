package addons

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/testutil/golden"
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

// knownGroups lists the API groups of the kinds that the table of kinds or an add-on's data file names.
// A route on resources adds none, since a subresource such as imagestreams/secrets holds values.
func knownGroups() []string {
	var groups []string
	for row := range kinds.Rows() {
		if row.Version == "" && !row.Type.Bulk() {
			groups = append(groups, row.Group)
		}
	}
	for _, a := range Catalogue(nil) {
		var named []Kind
		for _, setting := range a.Settings {
			named = append(named, setting.Of...)
		}
		for _, rotation := range a.Secrets.Rotations {
			named = append(named, rotation.Of...)
		}
		for _, kind := range named {
			groups = append(groups, path.Dir(string(kind)))
		}
		for _, route := range a.Routes {
			if len(route.Kinds) > 0 {
				groups = append(groups, route.Group)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

func TestDeployListsTheKnownGroups(t *testing.T) {
	const (
		file  = "../../../deploy/base/rbac.yaml"
		start = "  # `make update` writes these groups, from the kinds and add-ons that are built in.\n  - apiGroups:\n"
		end   = "    resources: [\"*\"]\n"
	)
	written, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	text, rest, _ := strings.Cut(string(written), start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has no place for the groups", file)
	}
	text += start
	// A group whose kinds are granted one by one, such as those that hold values, gets no wildcard.
	byKind := slices.DeleteFunc(slices.Concat(rulesOf(t, "base"), rulesOf(t, "full")), func(r rule) bool { return slices.Contains(r.Resources, "*") })
	for _, group := range knownGroups() {
		isGranted := slices.ContainsFunc(byKind, func(r rule) bool { return slices.Contains(r.APIGroups, group) })
		isBuiltin := group == "." || kinds.Type{Group: group}.Builtin()
		if !isBuiltin && !isGranted {
			text += "      - " + group + "\n"
		}
	}
	golden.Check(t, file, []byte(text+end+after))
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
