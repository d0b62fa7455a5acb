package model_test

import (
	"slices"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/testutil/fixture"
)

func inConfigMap(name string) *model.Finding {
	object := ident.Object{Kind: "ConfigMap", Namespace: "prod", Name: name}
	return &model.Finding{Finding: api.Finding{Rule: "credential", Severity: api.High, Object: object, Field: "data[PASSWORD]"}}
}

func TestWhatChangesAFingerprint(t *testing.T) {
	original := model.SortAndFingerprint([]*model.Finding{inConfigMap("app")})[0]
	for name, c := range map[string]struct {
		edit func(*model.Finding)
		same bool
	}{
		"its line":           {func(f *model.Finding) { f.Location.Line = 9 }, true},
		"its severity":       {func(f *model.Finding) { f.Severity = api.Low }, true},
		"a generator's hash": {func(f *model.Finding) { f.Object.Name += "-7b2f9c6kdm" }, true},
		"its value":          {func(f *model.Finding) { f.Marks = []uint64{1} }, true},
		"an API group":       {func(f *model.Finding) { f.Object.Group = "example.com" }, true},
		"its field":          {func(f *model.Finding) { f.Field = "data[TOKEN]" }, false},
		"its key":            {func(f *model.Finding) { f.Key = "second" }, false},
		"its target":         {func(f *model.Finding) { f.Target = "staging" }, false},
	} {
		edited := inConfigMap("app")
		c.edit(edited)
		model.SortAndFingerprint([]*model.Finding{edited})
		if same := edited.Fingerprint == original.Fingerprint; same != c.same {
			t.Errorf("%s: the fingerprint stays: %t", name, same)
		}
	}
}

func TestFindingsAtOnePlaceGetFingerprintsOfTheirOwn(t *testing.T) {
	later := inConfigMap("app")
	later.Location.Line = 9
	got := model.SortAndFingerprint([]*model.Finding{later, inConfigMap("app"), inConfigMap("app")})
	if len(got) != 2 || got[1] != later || got[0].Fingerprint == got[1].Fingerprint {
		t.Errorf("want the repeat dropped, and two fingerprints: %v", got)
	}
}

func TestGapsThatDifferOnlyInTheirInputsAreOne(t *testing.T) {
	got := model.SortGaps([]api.Gap{{What: "chart", Inputs: []api.GapInput{{Digest: [32]byte{1}}}}, {What: "base"}, {What: "chart", Inputs: []api.GapInput{{Digest: [32]byte{2}}}}})
	if len(got) != 2 || got[0].What != "base" || len(got[1].Inputs) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestLayOver(t *testing.T) {
	holding := func(lines string, findings ...*model.Finding) *model.Model {
		return &model.Model{Inventory: fixture.Inventory(t, lines), Findings: findings}
	}
	cluster := holding("ConfigMap prod/live\nConfigMap prod/deleted", inConfigMap("live"))
	change := model.Comparison{Head: holding("ConfigMap prod/added", inConfigMap("added")), Base: holding("ConfigMap prod/deleted")}
	change.LayOver(cluster)
	for name, c := range map[string]struct {
		model    *model.Model
		objects  []string
		findings int
	}{
		"the head":    {change.Head, []string{"added", "live"}, 1},
		"the base":    {change.Base, []string{"deleted", "live"}, 0},
		"the cluster": {cluster, []string{"deleted", "live"}, 1},
	} {
		var objects []string
		for entry := range c.model.Inventory.Entries() {
			objects = append(objects, entry.ID.Name)
		}
		if !slices.Equal(objects, c.objects) || len(c.model.Findings) != c.findings {
			t.Errorf("%s has %v and %d findings", name, objects, len(c.model.Findings))
		}
	}
}
