package snapshot

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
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
