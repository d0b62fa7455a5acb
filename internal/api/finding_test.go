package api

import (
	"errors"
	"testing"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/api/ident"
)

func TestAClusterIsWrittenAsTargetAndAsCluster(t *testing.T) {
	type names struct {
		Target  string `json:"target"`
		Cluster string `json:"cluster"`
	}
	for name, c := range map[string]struct {
		finding Finding
		want    names
	}{
		"one input":                {Finding{}, names{}},
		"a target of the settings": {Finding{Target: "prod"}, names{Target: "prod"}},
		"a cluster":                {Finding{Target: "prod", IsCluster: true}, names{Target: "prod", Cluster: "prod"}},
	} {
		text, err := json.Marshal(c.finding)
		var got names
		if err := errors.Join(err, json.Unmarshal(text, &got)); err != nil || got != c.want {
			t.Errorf("%s: got %+v (%v), want %+v", name, got, err, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	object := ident.Object{Kind: "ConfigMap", Namespace: "prod", Name: "app-7b2f9c6kdm"}
	for pattern, want := range map[string]bool{
		"app-7b2f9c6kdm":     true,
		"app":                true,
		"prod/app":           true,
		"prod/*":             true,
		"configmap/app":      true,
		"ConfigMap/prod/app": true,
		"ConfigMap prod/app": true,
		"prod":               false,
		"staging/app":        false,
		"Secret/prod/app":    false,
	} {
		if got := Names(pattern, object); got != want {
			t.Errorf("Names(%q) = %t", pattern, got)
		}
	}
}

func TestJSONHasTheSentenceOfANote(t *testing.T) {
	notes := append(Remarks([]string{"100%s as written"}), NewNote("%d of %s", 2, "%d"))
	text, err := json.Marshal(notes)
	if want := `["100%s as written","2 of %d"]`; err != nil || string(text) != want {
		t.Errorf("got %s (%v), want %s", text, err, want)
	}
}

func TestNotesAreComparedByKindAndArguments(t *testing.T) {
	note := NewNote("%s is gone", "prod")
	for name, c := range map[string]struct {
		other Note
		want  bool
	}{
		"the same":         {NewNote("%s is gone", "prod"), true},
		"in the base too":  {Note{Kind: note.Kind, Args: note.Args, Existing: true}, true},
		"another argument": {NewNote("%s is gone", "shop"), false},
		"another kind":     {NewNote("prod is %s", "gone"), false},
	} {
		if got := note.Equal(c.other); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
