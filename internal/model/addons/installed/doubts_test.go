package installed

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

func TestWhatIsUnknownGivesAConditionWithItsReason(t *testing.T) {
	type values = map[string][]string
	watch := addons.Setting{Flag: "--watch"}
	flaw := addons.Setting{Versions: "<1.4.2"}
	for name, test := range map[string]struct {
		setting    addons.Setting
		controller inventory.AddonFields
		// sought is what a snapshot records.
		sought values
		// want has the condition of each route that is open in the namespace dev.
		want []string
	}{
		"a list with the namespace":   {watch, inventory.AddonFields{Values: values{"it": {"{dev,test}"}}}, nil, []string{""}},
		"a list without it":           {watch, inventory.AddonFields{Values: values{"it": {"prod"}}}, nil, nil},
		"a match beside a bad item":   {watch, inventory.AddonFields{Values: values{"it": {"[", "?", "dev"}}}, nil, []string{""}},
		"a bad pattern":               {watch, inventory.AddonFields{Values: values{"it": {"d[e"}}}, nil, []string{"it is open (a pattern in --watch does not compile)"}},
		"a bad pattern that excludes": {watch, inventory.AddonFields{Values: values{"it": {"dev", "!d[e"}}}, nil, []string{"it is open (a pattern in --watch does not compile)"}},
		"a bad selector": {
			addons.Setting{Flag: "--select", As: addons.Selectors}, inventory.AddonFields{Values: values{"it": {"team in ("}}}, nil,
			[]string{"it is open (a selector in --select is not valid)"},
		},
		"a dropped name": {
			watch, inventory.AddonFields{Values: values{"it": {"prod", addons.Unknown}}}, nil,
			[]string{"it is open (--watch has a placeholder, or a value that was not understood or might be a credential)"},
		},
		"an unread variable": {
			addons.Setting{Env: "WATCH", Default: "prod"}, inventory.AddonFields{Unread: []string{"it"}}, nil,
			[]string{"it is open (WATCH may come from a variable whose value was not read)"},
		},
		"an old version":   {flaw, inventory.AddonFields{Version: "1.4.1"}, nil, []string{""}},
		"a new version":    {flaw, inventory.AddonFields{Version: "1.4.2"}, nil, nil},
		"a line of both":   {flaw, inventory.AddonFields{Version: "1.4"}, nil, []string{"it is open (its image's tag names no one release)"}},
		"no version":       {flaw, inventory.AddonFields{}, nil, []string{"it is open (its image does not show its version)"}},
		"sought and unset": {watch, inventory.AddonFields{}, values{"it": {"--watch"}}, nil},
		"not sought":       {watch, inventory.AddonFields{}, values{"it": {"--other"}}, []string{"it is open (the snapshot does not record --watch)"}},
		"sought in one of its sources": {
			addons.Setting{Flag: "--watch", Env: "WATCH"}, inventory.AddonFields{Values: values{"it": {"dev"}}}, values{"it": {"--watch"}}, []string{""},
		},
		"a flaw that is newer than the snapshot": {flaw, inventory.AddonFields{Version: "1.4.1"}, values{}, []string{""}},
	} {
		runner := &addons.Addon{
			Name: "runner", Title: "the runner", Settings: map[string]addons.Setting{"it": test.setting},
			Routes: []addons.Route{{
				Case: addons.Case{When: []addons.Clause{"it"}}, Group: "example.com", Kinds: []string{"Run"},
				Gives: addons.GivesPods, Words: addons.Words{Opens: "it is open"},
			}},
		}
		controller := test.controller
		controller.ID = ident.Object{Kind: "Deployment", Namespace: "jobs", Name: "runner"}
		controller.Addon = runner.Name
		controller.Controller = "controller"
		controller.Account = "runner"
		controller.Sought = test.sought
		inv := &inventory.Inventory{Readings: []inventory.AddonFields{controller}}
		var got []string
		for _, route := range In(inv, []*addons.Addon{runner}).Routes(nil) {
			for _, target := range route.Open("dev", "", []string{"dev", "prod"}) {
				got = append(got, target.Condition)
			}
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestALoginWhoseNameWasNotKeptStillGetsIn(t *testing.T) {
	console := &addons.Addon{
		Name: "console", Settings: map[string]addons.Setting{"admins": {Flag: "--admins", As: addons.Names}},
		Routes: []addons.Route{{Who: "group:console:{admins}", Gives: addons.GivesCluster}},
	}
	controller := inventory.AddonFields{Addon: "console", Controller: "web", Account: "web", Values: map[string][]string{"admins": {"ops", addons.Unknown}}}
	var got []string
	for _, route := range In(&inventory.Inventory{Readings: []inventory.AddonFields{controller}}, []*addons.Addon{console}).Routes(nil) {
		got = append(got, route.Subject.Name)
	}
	if diff := cmp.Diff([]string{"console:ops", "console:…"}, got); diff != "" {
		t.Error(diff)
	}
}
