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
