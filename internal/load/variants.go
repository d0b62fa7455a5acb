package load

import (
	"bytes"
	"maps"
	"slices"

	"secret-audit/internal/model"
	"secret-audit/internal/source"
)

// otherValues names a model of variants. The zero variant names the model that they share.
func otherValues(v source.Variant) modelName {
	return modelName{role: model.OtherValues, target: "other values", variant: v}
}

func (c *clusters) variantsWithValues() []source.Variant {
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(c.variants), source.Variant.Compare), func(v source.Variant) bool { return v.Values == "" })
}

// shareVariants puts some variants into one model, with each object of a chart once.
func (c *clusters) shareVariants(list []source.Variant, into modelName) {
	type object struct {
		chart  string
		digest source.Digest
	}
	seen := map[object]bool{}
	for _, v := range list {
		for _, o := range c.variants[v].Objects {
			key := object{chart: v.Chart, digest: exactDigest(o)}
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
	gone := slices.DeleteFunc(base.variantsWithValues(), func(v source.Variant) bool { return head.variants[v] != nil })
	var changed, sameNow, sameBefore []source.Variant
	for _, v := range head.variantsWithValues() {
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

// isolate gives a variant its own model. Where this side lacks the values file, that has what the chart renders without it.
func (c *clusters) isolate(v source.Variant) {
	into := c.collector(otherValues(v))
	if rendered := c.variants[v]; rendered != nil {
		rendered.To(into)
	} else {
		addObjects(c.variants[source.Variant{Chart: v.Chart}], into)
	}
}

func sameObjects(a, b *source.Batch) bool {
	return slices.EqualFunc(a.Objects, b.Objects, func(x, y source.Object) bool {
		return x.Origin.Namespace == y.Origin.Namespace && bytes.Equal(x.JSON, y.JSON)
	})
}
