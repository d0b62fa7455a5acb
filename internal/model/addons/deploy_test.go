package addons

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/model/auditrole"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/testutil/golden"
)

// knownGroups lists the API groups of the kinds that the table of kinds or an add-on's data file names.
// A route on resources adds none, since a subresource such as imagestreams/secrets holds values. Nor does one on a bulk kind,
// which no run lists.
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
			if len(route.Kinds) > 0 && !(kinds.Type{Group: route.Group, Kind: route.Kinds[0]}).Bulk() {
				groups = append(groups, route.Group)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

// shippedResources is what the roles in deploy/ list: the first role, and what the full role adds to it.
// They are for any cluster, so they grant a known group whole, unless it has a kind that holds values or is one of a platform's own.
func shippedResources() (base, full []auditrole.Resource) {
	byKind := auditrole.Builtin()
	for row := range kinds.Rows() {
		if row.HoldsValues || row.Body == kinds.GroupBody {
			byKind = append(byKind, auditrole.Resource{Group: row.Group, Resource: row.Resource})
		}
	}
	for _, r := range byKind {
		if r.HoldsValues() {
			full = append(full, r)
		} else {
			base = append(base, r)
		}
	}
	for _, group := range knownGroups() {
		isGranted := slices.ContainsFunc(byKind, func(r auditrole.Resource) bool { return r.Group == group })
		isBuiltin := group == "." || kinds.Type{Group: group}.Builtin()
		if !isBuiltin && !isGranted {
			base = append(base, auditrole.Resource{Group: group, Resource: "*"})
		}
	}
	return base, full
}

// checkDeployed compares the file that has a ServiceAccount, its role and their binding.
func checkDeployed(t *testing.T, kustomization, name string, resources []auditrole.Resource) {
	t.Helper()
	var role strings.Builder
	if err := auditrole.Write(&role, name, resources); err != nil {
		t.Fatal(err)
	}
	const file = `# Written by "make update". "kubectl secret-audit role" prints the role for the custom resources of your own cluster.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: %[1]s
---
%[2]s---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: %[1]s
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects:
  - {kind: ServiceAccount, namespace: secret-audit, name: %[1]s}
`
	golden.Check(t, "../../../deploy/"+kustomization+"/rbac.yaml", fmt.Appendf(nil, file, name, role.String()))
}

func TestDeployListsTheKnownGroups(t *testing.T) {
	base, full := shippedResources()
	checkDeployed(t, "base", auditrole.Name, base)
	checkDeployed(t, "full", auditrole.FullName, full)
	for row := range kinds.Rows() {
		if row.HoldsValues && row.Resource == "" {
			t.Errorf("%v holds values, and needs its resource", row.Type)
		}
	}
}
