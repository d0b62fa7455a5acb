package load

import (
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
)

func TestOnlyAnUntouchedClusterSharesItsModel(t *testing.T) {
	cluster := func() *source.Batch {
		object := func(text string) source.Object {
			return source.Object{Kind: "Role", JSON: []byte(text), Origin: source.Origin{Locator: source.At{File: "a.yaml"}}}
		}
		gap := source.Unrendered("chart", ident.Location{File: "a.yaml"}, "it is remote", "", new(source.Inputs).Exact("values"))
		return &source.Batch{Objects: []source.Object{object(`{"a":1}`), object(`{"b":1}`)}, Gaps: []api.Gap{gap}}
	}
	for name, c := range map[string]struct {
		edit   func(*source.Batch)
		shares bool
	}{
		"another order":   {func(b *source.Batch) { b.Objects[0], b.Objects[1] = b.Objects[1], b.Objects[0] }, true},
		"other lines":     {func(b *source.Batch) { b.Objects[0].Origin.Locator, b.Gaps[0].Location.Line = source.At{Line: 9}, 9 }, true},
		"other content":   {func(b *source.Batch) { b.Objects[0].JSON = []byte(`{"a":2}`) }, false},
		"one more copy":   {func(b *source.Batch) { b.Object(b.Objects[0]) }, false},
		"a namespace":     {func(b *source.Batch) { b.Objects[0].Origin.Namespace = "prod" }, false},
		"a duplicate key": {func(b *source.Batch) { b.Objects[0].Origin.Shadowed = b.Objects[1:] }, false},
		"a gap's inputs":  {func(b *source.Batch) { b.Gaps[0].Inputs = new(source.Inputs).Exact("others").OfGap() }, false},
		"a gap's depth":   {func(b *source.Batch) { b.Gaps[0].Inputs[0].Depth++ }, false},
		"a note":          {func(b *source.Batch) { b.Note("more") }, false},
	} {
		changed := cluster()
		c.edit(changed)
		if holdsTheSame(changed, cluster()) != c.shares {
			t.Errorf("with %s, sharing is not %t", name, c.shares)
		}
	}
}
