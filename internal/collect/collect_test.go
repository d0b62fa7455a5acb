package collect_test

import (
	"bytes"
	"testing"

	"secret-audit/internal/collect"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/testutil/synth"
)

// BenchmarkInventory is the way from a dump's bytes to a model, as a command that runs no rule takes it.
func BenchmarkInventory(b *testing.B) {
	dump := []byte(`{"apiVersion":"v1","kind":"List","items":[{}`)
	for o := range synth.Dumped(synth.Cluster(50)) {
		text, _, err := synth.Encode(o)
		if err != nil {
			b.Fatal(err)
		}
		dump = append(append(dump, ",\n"...), text...)
	}
	dump = append(bytes.Replace(dump, []byte("{},"), nil, 1), "]}"...)
	b.SetBytes(int64(len(dump)))
	b.ReportAllocs()
	for b.Loop() {
		c := collect.Start(b.Context(), collect.Options{DefaultNamespace: "default"})
		reader := manifest.Reader{File: "dump.json", Object: c.Object}
		broken := reader.Read(b.Context(), bytes.NewReader(dump))
		_, err := c.Finish(b.Context())
		if err != nil || broken != nil {
			b.Fatal(err, broken)
		}
	}
}
