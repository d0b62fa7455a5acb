package snapshot

import (
	"bufio"
	"bytes"
	"compress/gzip"
	_ "embed"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/randfill"

	"secret-audit/internal/api"
	"secret-audit/internal/util/packedjson"
)

// v1 was taken of a control plane that held the demo cluster. It is never written again.
//
//go:embed testdata/v1.snapshot
var v1 []byte

// v2 was made from the demo cluster, testdata/references.yaml and the settings of two add-ons. It is never written again.
//
//go:embed testdata/v2.snapshot
var v2 []byte

// released was written by the first release, from those files and examples/shop. It has gaps, notes and labels too.
//
//go:embed testdata/v2-released.snapshot
var released []byte

// v3 was made from testdata/references.yaml, testdata/company/cluster.yaml and examples/shop. It is never written again.
//
//go:embed testdata/v3.snapshot
var v3 []byte

// v4 was made from the same files as v3. It is never written again.
//
//go:embed testdata/v4.snapshot
var v4 []byte

func unpack(t *testing.T, packed []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func pack(text []byte) io.Reader {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(text) // A buffer does not fail.
	_ = w.Close()
	return &packed
}

// storedBody is all that a snapshot holds, whether or not this release knows it, with the specs in their workloads.
func storedBody(t *testing.T, sample []byte) map[string]any {
	t.Helper()
	header, rest, err := readHeader(bytes.NewReader(sample))
	var stored map[string]any
	var apart struct {
		Workloads []map[string]any `json:"workloads"`
		Specs     []any            `json:"specs"`
		SpecOf    []int            `json:"specOf"`
	}
	if err != nil || readRest(rest, header.Version, &apart, &stored) != nil {
		t.Fatal("the snapshot cannot be read")
	}
	var workloads []any
	for i, workload := range apart.Workloads {
		workload["spec"] = apart.Specs[apart.SpecOf[i]]
		workloads = append(workloads, workload)
		stored["inventory"].(map[string]any)["workloads"] = workloads
	}
	return stored
}

// Writing it again loses nothing, so every field of the sample was read.
func TestEachVersionOpensWhole(t *testing.T) {
	for name, sample := range map[string][]byte{"1": v1, "2": v2, "2, as released": released, "3": v3, "4": v4} {
		t.Run(name, func(t *testing.T) { opensWhole(t, sample) })
	}
}

func opensWhole(t *testing.T, sample []byte) {
	t.Helper()
	in, header, err := Read(bytes.NewReader(sample))
	if err != nil {
		t.Fatal(err)
	}
	in.Gaps = slices.DeleteFunc(in.Gaps, isUnreadKind)
	var again bytes.Buffer
	if err := Write(&again, in, header.Time, header.ToolVersion); err != nil {
		t.Fatal(err)
	}
	bodies := [2]map[string]any{storedBody(t, sample), storedBody(t, again.Bytes())}
	// Reading an earlier version adds these.
	delete(bodies[1], "inexact")
	if header.Version < 3 {
		delete(bodies[1], "addonSources")
	}
	if diff := cmp.Diff(bodies[0], bodies[1]); diff != "" || len(in.Findings) == 0 {
		t.Error(diff)
	}
}

func TestDamagedOrNewerIsRefused(t *testing.T) {
	for _, sample := range [][]byte{v1, v4} {
		// The first ten bytes are gzip's header, which has no checksum.
		for at := len(sample) - 1; at > 10; at -= 97 {
			flipped := bytes.Clone(sample)
			flipped[at] ^= 0xff
			for name, damaged := range map[string][]byte{"cut": sample[:at], "flipped": flipped} {
				if _, _, err := Read(bytes.NewReader(damaged)); err == nil {
					t.Errorf("%s at byte %d, it was opened", name, at)
				}
			}
		}
		if _, _, err := Read(pack(append(unpack(t, sample), '1'))); err == nil {
			t.Error("it was opened with more after its body")
		}
	}
	_, _, err := Read(pack(bytes.Replace(unpack(t, v1), []byte(`"version":1`), []byte(`"version":99`), 1)))
	if err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer version gave %v", err)
	}
}

func TestASpecThatIsMissingIsRefused(t *testing.T) {
	for specs, isSound := range map[string]bool{
		`"specs":[{}],"specOf":[0]`: true, `"specs":[{}],"specOf":[1]`: false, `"specs":[null],"specOf":[0]`: false, `"specs":[{}]`: false,
	} {
		file := bytes.NewBufferString(`{"format":"secret-audit-snapshot","version":4}` + "\n")
		for _, text := range []string{`{"workloads":[{}],` + specs + `}`, `{"inventory":{}}`} {
			if err := packedjson.Write(file, jsontext.Value(text)); err != nil {
				t.Fatal(err)
			}
		}
		if _, _, err := Read(pack(file.Bytes())); (err == nil) != isSound {
			t.Errorf("%s gave %v", specs, err)
		}
	}
}

// A packed body is read without the methods and the looser rules of JSON, so this fails for a new field that needs them.
func TestAnyBodyReadsPackedAsItDoesAsText(t *testing.T) {
	for seed := range int64(10) {
		var written, fromText, fromPacked body
		filler := randfill.NewWithSeed(seed).NilChance(0.05*float64(seed)).NumElements(1, 2)
		filler.Funcs(func(*api.GapInput, randfill.Continue) {}).Fill(&written) // That type holds a function, and is not stored.
		text, err := json.Marshal(&written)
		var packed bytes.Buffer
		if err = errors.Join(err, json.Unmarshal(text, &fromText), packedjson.Write(&packed, &written)); err != nil {
			t.Fatal(err)
		}
		value, err := packedjson.Read(bufio.NewReader(&packed), MaxSize)
		if err = errors.Join(err, value.Unpack(&fromPacked)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(fromText, fromPacked); diff != "" {
			t.Errorf("seed %d: %s", seed, diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"format":"secret-audit-snapshot","version":1}{"inventory":{"workloads":[{"spec":{}}]},"findings":[{"severity":"low","status":"new"}],"keys":[""]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if in, _, err := Read(pack(text)); err == nil && in.Inventory == nil {
			t.Fatal("a snapshot with no inventory was opened")
		}
	})
}
