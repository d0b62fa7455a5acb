package snapshot

import (
	"bytes"
	"slices"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/addons/installed"
)

func isUnreadKind(gap api.Gap) bool { return gap.Hint == "take the snapshot again" }

func TestWhatVersion2DidNotSeekIsUnknownEvenWhenSavedAgain(t *testing.T) {
	const saved = `{"format":"secret-audit-snapshot","version":2}{"inventory":{
		"resources":[{"group":"monitoring.coreos.com","kind":"Prometheus","resource":"prometheuses"},
			{"group":"monitoring.coreos.com","kind":"PrometheusAgent","resource":"prometheusagents"}],
		"readings":[{"id":{"kind":"Deployment","namespace":"edge","name":"nginx"},"addon":"ingress-nginx","controller":"controller",
			"account":"nginx","values":{"snippets-by-default":[],"critical-by-default":[]}}]}}`
	first, header, err := Read(pack([]byte(saved)))
	if err != nil {
		t.Fatal(err)
	}
	var again bytes.Buffer
	if err := Write(&again, first, header.Time, header.ToolVersion); err != nil {
		t.Fatal(err)
	}
	second, _, err := Read(&again)
	if err != nil {
		t.Fatal(err)
	}
	for _, in := range []*model.Model{first, second} {
		// Snippets were recorded as off. The version, which a later flaw needs, was not recorded.
		want := []string{"this version of ingress-nginx lets an Ingress inject configuration (the snapshot does not record its version)"}
		var got []string
		for _, route := range installed.In(in.Inventory, nil).Routes(nil) {
			for _, target := range route.Open("dev", "", nil) {
				got = append(got, target.Condition)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the routes have the conditions %q", got)
		}
		if len(in.Gaps) != 1 || in.Gaps[0].Kind != "PrometheusAgent" || !isUnreadKind(in.Gaps[0]) {
			t.Errorf("the gaps are %+v", in.Gaps)
		}
	}
}

// A BundleNamespaceMapping names no Secret, so version 2 kept only its API group.
func TestFilesInVersion2MayHaveHeldAnyKindOfTheirGroups(t *testing.T) {
	const served = `"version":"v1.34.3","resources":[{"group":"fleet.cattle.io","kind":"GitRepo","resource":"gitrepos"}],`
	for server, want := range map[string]bool{"": true, served: false} {
		in, _, err := Read(pack([]byte(`{"format":"secret-audit-snapshot","version":2}{"inventory":{` + server + `"apiGroups":["fleet.cattle.io"]}}`)))
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.ContainsFunc(in.Gaps, func(gap api.Gap) bool { return gap.Kind == "BundleNamespaceMapping" }); got != want {
			t.Errorf("with {%s}, the gaps are %+v", server, in.Gaps)
		}
	}
}
