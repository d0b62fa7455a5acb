package analysis

import (
	"slices"
	"time"

	"secret-audit/internal/api"
)

// unknownRules warns of exceptions that can never apply. It is no error, since a user's own rule is known only with --policy.
func unknownRules(report *api.Report) []api.Note {
	ids := []string{api.GapRule}
	for _, rule := range report.Rules {
		ids = append(ids, rule.ID)
	}
	var notes []api.Note
	for _, e := range report.Exceptions {
		if !slices.Contains(ids, e.Rule) {
			notes = append(notes, api.NewNote("%s: there is no rule %s, so this exception does nothing.%s", e.Location, e.Rule, DidYouMean(e.Rule, ids)))
		}
	}
	return notes
}

// baseDay is the day by which the base's exceptions and entries of expected are in force. For a baseline it is the day
// of its snapshot, so that an expiry is a change. In a gate it is today, since an expiry is not the author's doing.
func (c *cluster) baseDay() string {
	if c.Base == nil || c.Base.Time.IsZero() || c.report.IsGate() {
		return c.Today
	}
	return min(c.Base.Time.UTC().Format(time.DateOnly), c.Today)
}
