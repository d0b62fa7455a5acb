package addons_test

import (
	"path/filepath"
	"strings"
	"testing"

	"secret-audit/internal/graph"
	"secret-audit/internal/model/addons"
)

func TestBuiltinDescriptionsAreValid(t *testing.T) {
	names, _ := filepath.Glob("data/*.yaml")
	for i, a := range addons.Catalogue(nil) {
		for _, fault := range a.Check(graph.RoleRoutes()) {
			t.Errorf("%s: %s: %s", names[i], strings.Join(fault.Path, "."), fault.Why)
		}
		if filepath.Base(names[i]) != a.Name+".yaml" || !strings.HasPrefix(a.Docs, "https://") {
			t.Errorf("%s must have its file's name, and a link to its docs", names[i])
		}
	}
}

func TestStockListsOnlyTheRoutesOfRoles(t *testing.T) {
	for route, isValid := range map[string]bool{"*": true, "read": true, "node": true, "operator": true, "compromise": false, "raed": false} {
		stock := addons.Stock{Accounts: []string{"a"}, Bindings: map[string]string{"a": "a"}, LocalRoutes: []string{route}}
		addon := addons.Addon{Name: "a", Title: "A", Stock: []addons.Stock{stock}}
		if faults := addon.Check(graph.RoleRoutes()); (len(faults) == 0) != isValid {
			t.Errorf("%s: got the faults %v", route, faults)
		}
	}
}
