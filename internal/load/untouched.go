package load

import (
	"crypto/sha256"
	"fmt"
	"maps"

	"secret-audit/internal/source"
)

// This file spares a gate the base of each cluster that the change does not touch. The head's model stands for both.

// dropUntouched removes from a base each cluster that has the same objects, gaps and notes in the head, and records its name.
func dropUntouched(head, base *clusters) {
	for cluster, batch := range head.deployed {
		isOnlyPart := base.deployed[source.Cluster{Name: cluster.Name}] == nil
		if earlier := base.deployed[cluster]; cluster.Apart && isOnlyPart && earlier != nil && holdsTheSame(batch, earlier) {
			delete(base.deployed, cluster)
			base.untouched = append(base.untouched, deployedTo(cluster))
		}
	}
}

// holdsTheSame disregards order, the places of objects and the lines of gaps. None of those makes a finding or a gap new.
func holdsTheSame(one, other *source.Batch) bool {
	counts, isKnown := contentsOf(one)
	otherCounts, isOtherKnown := contentsOf(other)
	return isKnown && isOtherKnown && maps.Equal(counts, otherCounts)
}

// contentsOf counts a batch's objects, gaps and notes by their digests. isKnown is false where an object has random text or duplicate
// keys, which its digest would not show.
func contentsOf(batch *source.Batch) (counts map[source.Digest]int, isKnown bool) {
	counts = map[source.Digest]int{}
	count := func(format string, parts ...any) { counts[sha256.Sum256(fmt.Appendf(nil, format, parts...))]++ }
	for _, o := range batch.Objects {
		if o.Origin.Generated != nil || len(o.Origin.Shadowed) > 0 {
			return nil, false
		}
		o.Origin.Locator = nil
		count("object %q %q %#v %s", o.APIVersion, o.Kind, o.Origin, o.JSON)
	}
	for _, gap := range batch.Gaps {
		inputs := ""
		for _, input := range gap.Inputs {
			inputs += fmt.Sprintf("%x %d ", input.Digest, input.Depth)
		}
		gap.Inputs = nil
		gap.Location.Line = 0
		count("gap %#v %s", gap, inputs)
	}
	for _, note := range batch.Notes {
		count("note %s", note)
	}
	return counts, true
}
