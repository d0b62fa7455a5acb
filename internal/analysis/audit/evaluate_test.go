package audit

import (
	"errors"
	"slices"
	"testing"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/analysis/facts"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/collect/extract"
	"secret-audit/internal/graph"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/source"
	"secret-audit/internal/testutil/synth"
)

// subjectsOf gives the facts of enough subjects for many batches.
func subjectsOf(tb testing.TB, namespaces int) (*rules.Engine, *facts.Subjects) {
	tb.Helper()
	builder := extract.NewBuilder()
	for o := range synth.Dumped(synth.Cluster(namespaces)) {
		text, _, err := synth.Encode(o)
		version, kind := o.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
		decoded, failure := decode.Decode(source.Object{APIVersion: version, Kind: kind, JSON: text}, "default")
		if err != nil || failure != nil {
			tb.Fatal(err, failure)
		}
		builder.Add(decoded)
	}
	engine, err := rules.Load(tb.Context(), rules.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	g := graph.Build(builder.Finish(), graph.Options{})
	options := facts.SubjectOptions{Expected: allowlist.In(g, allowlist.Options{Settings: &settings.Settings{}}), Brief: true}
	return engine, facts.Cluster{Inventory: g.Inventory()}.Subjects(g, options)
}

func TestVerdictsComeInOrderUntilAnError(t *testing.T) {
	engine, subjects := subjectsOf(t, 200)
	var want, got []ident.Subject
	for f := range subjects.All {
		if engine.Wanted(rules.Subject, f) {
			want = append(want, f.Subject)
		}
	}
	for _, last := range []int{100, len(want)} {
		got = nil
		errEnough := errors.New("enough")
		err := evaluate(t.Context(), engine, rules.Subject, subjects.All, func(f *facts.Subject, _ []rules.Verdict) error {
			got = append(got, f.Subject)
			if len(got) == last {
				return errEnough
			}
			return nil
		})
		if !errors.Is(err, errEnough) || !slices.Equal(got, want[:last]) {
			t.Errorf("%d of %d subjects came, and then %v", len(got), last, err)
		}
	}
}

func BenchmarkEvaluate(b *testing.B) {
	engine, subjects := subjectsOf(b, 500)
	b.Run("beside", func(b *testing.B) {
		for b.Loop() {
			_ = evaluate(b.Context(), engine, rules.Subject, subjects.All, func(*facts.Subject, []rules.Verdict) error { return nil })
		}
	})
	b.Run("in turn", func(b *testing.B) {
		for b.Loop() {
			for f := range subjects.All {
				_, _ = engine.Evaluate(b.Context(), rules.Subject, f)
			}
		}
	})
}
