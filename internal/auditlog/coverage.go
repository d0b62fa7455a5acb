package auditlog

import (
	"fmt"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// CoverageNotes says what audit logs can show: their span, and what is amiss in them without being a gap.
func CoverageNotes(c *api.LogCoverage) []string {
	notes := []string{spanNote(c)}
	if c.Other.Count > 0 {
		notes = append(notes, fmt.Sprintf("The audit log has %s with no audit event, first at %s.", english.Count(c.Other.Count, "line"), c.Other.First))
	}
	if c.Approximate {
		notes = append(notes, "The audit log has more requests than can be told apart in memory, so counts may be too high.")
	}
	return notes
}

func spanNote(c *api.LogCoverage) string {
	if c.Events == 0 {
		return "The audit log has no event in the time that --since and --until ask for, so it shows nothing."
	}
	note := "The audit log covers " + spanText(api.Span{From: c.From, To: c.To})
	if len(c.Holes) == 0 {
		note += ", with no holes."
	} else {
		const named = 3
		holes := lists.Map(c.Holes, spanText)
		note += ", with " + english.Count(len(holes), "hole") + ": " + english.Some(holes, named) + "."
	}
	if !c.Since.IsZero() && c.From.Sub(c.Since) > api.LongestSilence {
		note += " It starts later than --since asks for."
	}
	if !c.Until.IsZero() && c.Until.Sub(c.To) > api.LongestSilence {
		note += " It ends earlier than --until asks for."
	}
	return note + " It says nothing of any other time."
}

func spanText(s api.Span) string { return api.LogTime(s.From) + " to " + api.LogTime(s.To) }
