package installed

import (
	"slices"
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

func TestAnOlderSnapshotKeepsItsAdminsAndLeavesTheRestUnknown(t *testing.T) {
	policy := inventory.Entry{ID: ident.Object{Kind: kinds.ConfigMap, Namespace: "argocd", Name: "argocd-rbac-cm"}}
	for name, c := range map[string]struct {
		values  map[string][]string
		certain []string
	}{
		"named admins":      {values: map[string][]string{"admins": {"platform"}}, certain: []string{"argocd:platform"}},
		"a default admin":   {values: map[string][]string{"default-admin": {addons.On}}, certain: []string{"argocd:signed-in"}},
		"nothing that told": {},
	} {
		inv := &inventory.Inventory{ConfigMaps: []inventory.DataObject{{Entry: policy}}}
		if c.values != nil {
			inv.Readings = []inventory.AddonFields{{Entry: policy, Addon: "argo-cd", Values: c.values}}
		}
		var certain, conditional []string
		for _, route := range In(inv, nil).Routes(nil) {
			if route.Who == "" {
				continue
			}
			for _, target := range route.Open("", "", nil) {
				if target.Condition == "" {
					certain = append(certain, route.Subject.Name)
				} else {
					conditional = append(conditional, route.Subject.Name)
				}
			}
		}
		if !slices.Equal(certain, c.certain) || !slices.Equal(conditional, []string{"argocd:signed-in"}) {
			t.Errorf("%s: got %q for certain and %q under a condition", name, certain, conditional)
		}
	}
}
