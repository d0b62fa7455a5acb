package snapshot

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/google/go-cmp/cmp"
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

// Writing it again loses nothing, so every field of the sample was read.
func TestEachVersionOpensWhole(t *testing.T) {
	for name, sample := range map[string][]byte{"1": v1, "2": v2, "2, as released": released, "3": v3} {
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
	_, written, _ := bytes.Cut(unpack(t, again.Bytes()), []byte("\n"))
	if header.Version < 3 { // The sample has no columns.
		if in, _, err = Read(&again); err != nil {
			t.Fatal(err)
		}
		in.Gaps = slices.DeleteFunc(in.Gaps, isUnreadKind)
		written, _ = json.Marshal(bodyOf(in)) // Decoding reports a failure.
	}
	_, stored, _ := bytes.Cut(unpack(t, sample), []byte("\n"))
	var bodies [2]map[string]any
	if err := errors.Join(json.Unmarshal(stored, &bodies[0]), json.Unmarshal(written, &bodies[1])); err != nil {
		t.Fatal(err)
	}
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
	// The first ten bytes are gzip's header, which has no checksum.
	for at := len(v1) - 1; at > 10; at -= 97 {
		flipped := bytes.Clone(v1)
		flipped[at] ^= 0xff
		for name, damaged := range map[string][]byte{"cut": v1[:at], "flipped": flipped} {
			if _, _, err := Read(bytes.NewReader(damaged)); err == nil {
				t.Errorf("%s at byte %d, it was opened", name, at)
			}
		}
	}
	_, _, err := Read(pack(bytes.Replace(unpack(t, v1), []byte(`"version":1`), []byte(`"version":99`), 1)))
	if err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer version gave %v", err)
	}
}

func TestSectionsThatDoNotFitAreRefused(t *testing.T) {
	const header = `{"format":"secret-audit-snapshot","version":3}`
	for body, want := range map[string]error{
		`{"inventory":{},"sections":{"nodes":{"columns":{"":"Ag=="}}}}`:             nil,
		`{"inventory":{},"sections":{"unknown":{"columns":{"":"Ag=="}}}}`:           errDamaged,
		`{"inventory":{"nodes":[{}]},"sections":{"nodes":{"columns":{"":"Ag=="}}}}`: errDamaged,
		`{"inventory":{},"sections":{"workloads":{"columns":{"":"Ag=="}}}}`:         errDamaged, // It has no spec.
		`{"inventory":{},"sections":{"nodes":{"columns":{"":"gICAgAE="}}}}`:         errTooLarge,
	} {
		if _, _, err := Read(pack([]byte(header + body))); !errors.Is(err, want) {
			t.Errorf("%s gave %v", body, err)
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
