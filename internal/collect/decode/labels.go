package decode

import (
	"hash/maphash"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/redact"
)

// recentLabels is keyed by the sum of the labels' hashes. A workload's pods all have the same labels.
var recentLabels cache.Results[uint64, map[string]string]

// redactLabels takes credentials and hashes out of the object's labels and selectors, so no later stage can pass one on.
func (o *Object) redactLabels() {
	o.Meta.Labels = shownLabels(o.Meta.Labels)
	if o.Pod != nil {
		o.Pod.Meta.Labels = nil // Nothing reads a template's labels, and a Pod's are in Meta.
	}
	if o.Role != nil {
		inventory.RedactSelectors(o.Role.AggregationRule.Selectors)
	}
}

func shownLabels(written map[string]string) map[string]string {
	if len(written) == 0 {
		return written
	}
	var sum uint64
	for key, value := range written {
		sum += maphash.Comparable(seed, [2]string{key, value})
	}
	return recentLabels.Of(sum, func() map[string]string { return redact.Labels(written) })
}
