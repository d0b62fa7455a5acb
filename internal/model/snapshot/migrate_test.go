package snapshot

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/model"
)

func TestVersion1LosesReloadersHash(t *testing.T) {
	hash := strings.Repeat("5e", 20)
	kept := `"reloader":{"reloader.stakater.com/auto":"true","reloader.stakater.com/last-reloaded-from":"{\"hash\":\"` + hash + `\"}"}`
	in, header, err := Read(pack([]byte(`{"format":"secret-audit-snapshot","version":1}
		{"inventory":{"workloads":[{"spec":{},` + kept + `}],"secrets":[{` + kept + `}],"configMaps":[{` + kept + `}]}}`)))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]string{"reloader.stakater.com/auto": "true"}, in.Inventory.Workloads[0].Reloader); diff != "" {
		t.Error(diff)
	}
	var again bytes.Buffer
	if err := Write(&again, in, header.Time, header.ToolVersion); err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(unpack(t, again.Bytes()), []byte(hash)) {
		t.Error("the hash is written again")
	}
}

func TestVersion1LosesKeysThatAreNoNames(t *testing.T) {
	const odd = "Zebra77horse"
	for field, want := range map[string]string{
		"data[" + odd + "]":                     "data[…]",
		"data[app.yaml] users." + odd + ".key":  "data[app.yaml] users.….key",
		"containers[a].env[" + odd + "] token":  "containers[a].env[…] token",
		"containers[a].args -p" + "tulip-anvil": "containers[a].args …",
		"containers[a].args --password":         "containers[a].args --password",
		"metadata.annotations[example.com/url]": "metadata.annotations[example.com/url]",
		"aescbc.keys[" + odd + "].secret":       "aescbc.keys[…].secret",
	} {
		entry, _, _ := strings.Cut(field, " ")
		in, _, err := Read(pack([]byte(`{"format":"secret-audit-snapshot","version":1}
			{"inventory":{},"keys":[""],"findings":[{"severity":"high","status":"new","field":"` + field + `","message":"` + entry + `"}]}`)))
		if err != nil {
			t.Fatal(err)
		}
		got := in.Findings[0]
		if got.Field != want || !got.Inexact || strings.Contains(got.Message, odd) {
			t.Errorf("got %q with the message %q, want %q", got.Field, got.Message, want)
		}
	}
}

func TestAnInexactFindingStaysInexactWhenItIsSavedAgain(t *testing.T) {
	in, header, err := Read(bytes.NewReader(v1))
	if err != nil {
		t.Fatal(err)
	}
	var again bytes.Buffer
	if err := Write(&again, in, header.Time, header.ToolVersion); err != nil {
		t.Fatal(err)
	}
	rewritten, _, err := Read(&again)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(in.Findings, rewritten.Findings); diff != "" || !slices.ContainsFunc(in.Findings, func(f *model.Finding) bool { return f.Inexact }) {
		t.Errorf("no finding is inexact, or they differ: %s", diff)
	}
}

func TestEarlierSnapshotsLoseCredentialsInLabels(t *testing.T) {
	const (
		odd    = "Zebra77horse"
		words  = "tulip-anvil"
		labels = `{"env":"prod","db-password":"` + words + `","note":"` + odd + `","` + odd + `":"a"}`
		marks  = `"labels":` + labels + `,"annotations":{"meta.helm.sh/release-name":"` + odd + `"}`
		saved  = `{"inventory":{"namespaces":[{"labels":` + labels + `,"enforce":"` + odd + `"}],"bindings":[{` + marks + `}],
			"roles":[{` + marks + `,"selectors":[{"matchLabels":` + labels + `,"matchExpressions":[{"key":"password","operator":"In","values":["` + words + `"]}]}]}],
			"secrets":[{"deployer":"Flux HelmRelease ` + odd + `"}],"readings":[{"values":{"selectors":["db-password=` + words + `","team=payments"]}}]}}`
	)
	for _, version := range []string{"1", "2"} {
		in, header, err := Read(pack([]byte(`{"format":"secret-audit-snapshot","version":` + version + `}` + saved)))
		if err != nil {
			t.Fatal(err)
		}
		var again bytes.Buffer
		if err := Write(&again, in, header.Time, header.ToolVersion); err != nil {
			t.Fatal(err)
		}
		text := string(unpack(t, again.Bytes()))
		for part, want := range map[string]bool{odd: false, words: false, `"prod"`: true, "team=payments": true, "Flux HelmRelease": true} {
			if strings.Contains(text, part) != want {
				t.Errorf("version %s: it is %t that %s is written again", version, !want, part)
			}
		}
		in, _, err = Read(&again)
		if err != nil {
			t.Fatal(err)
		}
		if got := in.Inventory.Namespaces[0].Labels["env"]; got != "prod" {
			t.Errorf("version %s: the label env is written again as %q", version, got)
		}
	}
}
