package extract_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"secret-audit/internal/collect/extract"
	"secret-audit/internal/kube"
	"secret-audit/internal/source"
	"secret-audit/internal/synth"
	"secret-audit/internal/testenv"
)

func builderOf(tb testing.TB, namespaces int) *extract.Builder {
	tb.Helper()
	builder := extract.NewBuilder()
	for o := range synth.Dumped(synth.Cluster(namespaces)) {
		text, _, err := synth.Encode(o)
		if err != nil {
			tb.Fatal(err)
		}
		version, kind := o.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
		decoded, err := kube.Decode(source.Object{APIVersion: version, Kind: kind, JSON: text, Origin: source.Origin{Via: source.Live}}, "default")
		if err != nil {
			tb.Fatal(err)
		}
		builder.Add(decoded)
	}
	return builder
}

func TestPackingChangesNothing(t *testing.T) {
	if diff := cmp.Diff(builderOf(t, 20).FinishUnpacked(), builderOf(t, 20).Finish(), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkPack(b *testing.B) {
	b.Run("packed", testenv.Holding(func() any { return builderOf(b, 1000).Finish() }))
	b.Run("unpacked", testenv.Holding(func() any { return builderOf(b, 1000).FinishUnpacked() }))
}
