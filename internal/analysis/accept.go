package analysis

import (
	"slices"

	"secret-audit/internal/analysis/diff"
	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// accept lets through the gaps whose digests a reviewer gave, and gives the report the one digest that accepts the rest.
func (s *scan) accept(digests []string) {
	var touched []*api.Gap
	for i := range s.report.Gaps {
		if gap := &s.report.Gaps[i]; gap.Digest != "" && s.report.Counts(gap) {
			touched = append(touched, gap)
		}
	}
	known := lists.Map(touched, func(gap *api.Gap) string { return gap.Digest })
	together := diff.DigestOf(known)
	if len(known) == 1 {
		together = known[0]
	}
	for _, gap := range touched {
		gap.Accepted = slices.Contains(digests, gap.Digest) || slices.Contains(digests, together)
		if !gap.Accepted {
			s.report.Digest = together
		}
	}
	for _, digest := range digests {
		if digest != together && !slices.Contains(known, digest) && s.report.Digest != "" {
			s.report.AddNote("The digest %s accepts nothing: the gaps or their inputs have changed since it was given.", digest)
		}
	}
}

// joinGaps makes one gap of a part that two clusters deploy. Its digest stands for its state in both.
func joinGaps(earlier, later api.Gap) api.Gap {
	if earlier.Digest != "" && earlier.Digest != later.Digest {
		later.Digest = diff.DigestOf([]string{earlier.Digest, later.Digest})
		later.Changes = diff.SortChanges(lists.Distinct(slices.Concat(earlier.Changes, later.Changes)))
	}
	return later
}
