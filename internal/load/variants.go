package load

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"

	"secret-audit/internal/model"
	"secret-audit/internal/source"
)

// variants holds what one side's charts render with each values file beside them and, in a gate, with their defaults.
type variants map[source.Variant]*source.Batch

// otherValues names a model of variants. The zero variant names the model that they share.
func otherValues(v source.Variant) modelName {
	return modelName{role: model.OtherValues, target: "other values", variant: v}
}

func (vs variants) files() []source.Variant {
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(vs), source.Variant.Compare), func(v source.Variant) bool { return v.Values == "" })
}

// orDefaults is what a chart renders with a values file or, where this side lacks the file, without it.
func (vs variants) orDefaults(v source.Variant) []source.Object {
	for _, batch := range []*source.Batch{vs[v], vs[source.Variant{Chart: v.Chart}]} {
		if batch != nil {
			return batch.Objects
		}
	}
	return nil
}

// shareVariants puts some variants into one model, with each object of a chart once.
func (c *clusters) shareVariants(list []source.Variant, into modelName) {
	type object struct {
		chart string
		json  source.Digest
	}
	seen := map[object]bool{}
	for _, v := range list {
		for _, o := range c.variants[v].Objects {
			key := object{chart: v.Chart, json: sha256.Sum256(o.JSON)}
			if !seen[key] {
				seen[key] = true
				c.collector(into).Object(o)
			}
		}
		c.variants[v].Remarks(c.collector(into))
	}
}

// compareVariants gives each variant that a change touches a model of its own, so that no grant of another hides the same new one in it.
// The others gain nothing, and share a model.
func compareVariants(head, base *clusters) {
	gone := slices.DeleteFunc(base.variants.files(), func(v source.Variant) bool { return head.variants[v] != nil })
	var changed, sameNow, sameBefore []source.Variant
	for _, v := range head.variants.files() {
		earlier := []source.Variant{v}
		if base.variants[v] == nil {
			earlier = gone // It may have been renamed.
		}
		i := slices.IndexFunc(earlier, func(was source.Variant) bool {
			return was.Chart == v.Chart && sameObjects(head.variants[v], base.variants[was])
		})
		if i < 0 {
			changed = append(changed, v)
			continue
		}
		was := earlier[i]
		sameNow = append(sameNow, v)
		sameBefore = append(sameBefore, was)
		gone = slices.DeleteFunc(gone, func(other source.Variant) bool { return other == was })
	}
	head.shareVariants(sameNow, otherValues(source.Variant{}))
	base.shareVariants(sameBefore, otherValues(source.Variant{}))
	for _, v := range slices.Concat(changed, gone) {
		head.isolate(v)
		base.isolate(v)
	}
}

func (c *clusters) isolate(v source.Variant) {
	into := c.collector(otherValues(v))
	for _, o := range c.variants.orDefaults(v) {
		into.Object(o)
	}
	if c.variants[v] != nil {
		c.variants[v].Remarks(into)
	}
}

func sameObjects(a, b *source.Batch) bool {
	return slices.EqualFunc(a.Objects, b.Objects, func(x, y source.Object) bool { return bytes.Equal(x.JSON, y.JSON) })
}
