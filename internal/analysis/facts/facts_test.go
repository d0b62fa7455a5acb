package facts

import (
	"fmt"
	"slices"
	"testing"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/settings"
	"secret-audit/internal/testutil/fixture"
)

func TestViewsOfASubject(t *testing.T) {
	inv := fixture.Inventory(t, fixture.Grant("devs", "prod", "get", "secrets")+fixture.Grant("devs", "shop", "list", "secrets")+
		fixture.Grant("devs", "ci", "create", "pods"))
	g := graph.Build(inv, graph.Options{})
	allowed := allowlist.In(g, allowlist.Options{Settings: &settings.Settings{}})
	subjects := Cluster{Inventory: inv}.Subjects(g, SubjectOptions{Expected: allowed})
	f := subjects.Without(ident.Group("devs"), g.None())
	trimmed := subjects.Without(ident.Group("devs"), allowed.Secrets([]string{"prod/*"}))
	for name, c := range map[string]struct {
		view *View
		want string
	}{
		"all":                      {&f.All, "[ci/* prod/* shop/*]"},
		"direct":                   {&f.Direct, "[prod/* shop/*]"},
		"indirect":                 {&f.Indirect, "[ci/*]"},
		"without get":              {&f.Unintended, "[shop/*]"},
		"less what is excepted":    {&trimmed.Direct, "[shop/*]"},
		"in place of an empty one": {f.Through("system"), "[ci/* prod/* shop/*]"},
	} {
		if got := fmt.Sprint(c.view.Scopes); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestASecretIsUnusedOnlyWhereItsUsersWereListed(t *testing.T) {
	const pod = "Pod prod/api spec: {containers: [{name: api, envFrom: [{secretRef: {name: db-7b2f9c6kdm}}]}]}\n"
	for _, c := range []struct {
		secret         string
		listed, unused bool
		successor      string
	}{
		{"db-7b2f9c6kdm", true, false, ""},
		{"db-2222222222", true, true, "db-7b2f9c6kdm"},
		{"tls", true, true, ""},
		{"tls", false, false, ""},
	} {
		inv := fixture.Inventory(t, pod+"Secret prod/"+c.secret)
		for row := range kinds.Rows() {
			if c.listed {
				inv.Listings = append(inv.Listings, inventory.Listing{Kind: row.Kind})
			}
		}
		inv.Sort()
		got := slices.Collect(Cluster{Inventory: inv}.Secrets())
		if len(got) != 1 || got[0].Unused != c.unused || got[0].Successor != c.successor {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
