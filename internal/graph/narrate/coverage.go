package narrate

import (
	"fmt"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// Time is a moment of an audit log, to the second, in the form that --since takes.
func Time(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// Coverage says what audit logs can show: first their span, and then each thing that they lack.
func Coverage(c *api.Coverage) []string {
	notes := []string{spanNote(c)}
	add := func(holds bool, format string, args ...any) {
		if holds {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	add(!c.ShowsSecretReads, "The audit log cannot show Secret reads: it holds no get or list of any Secret. "+
		"Check the audit policy and the export's filter. GKE needs Data Access logs, and AKS the category kube-audit.")
	add(c.Cut.Count > 0, "The audit log has %s that could not be read, first at %s. A read may be among them.", english.Count(c.Cut.Count, "cut line"), c.Cut.First)
	add(c.Other.Count > 0, "The audit log has %s with no audit event, first at %s.", english.Count(c.Other.Count, "line"), c.Other.First)
	add(c.Unanswered > 0, "The audit log has no outcome for %s bearing on Secrets.", english.Count(c.Unanswered, "request"))
	add(len(c.Partial) > 0, "The export in %s says that more events matched than it holds.", english.Some(c.Partial, namedInNote))
	add(len(c.Clusters) > 0, "The audit log mixes the clusters %s. Export one at a time.", english.Some(c.Clusters, namedInNote))
	add(c.Approximate, "The audit log has more requests than can be told apart in memory: counts may be too high, "+
		"and names or who requested a token may be missing. Narrow it with --since and --until.")
	return notes
}

const namedInNote = 3

func spanNote(c *api.Coverage) string {
	if c.Events == 0 {
		return "The audit log has no event in the time that --since and --until ask for, so it shows nothing."
	}
	note := "The audit log covers " + span(api.Span{From: c.From, To: c.To})
	if len(c.Holes) == 0 {
		note += ", with no holes."
	} else {
		holes := make([]string, len(c.Holes))
		for i, hole := range c.Holes {
			holes[i] = span(hole)
		}
		note += ", with " + english.Count(len(holes), "hole") + ": " + english.Some(holes, namedInNote) + "."
	}
	if !c.Since.IsZero() && c.From.Sub(c.Since) > api.LongestSilence {
		note += " It starts later than --since asks for."
	}
	if !c.Until.IsZero() && c.Until.Sub(c.To) > api.LongestSilence {
		note += " It ends earlier than --until asks for."
	}
	return note + " It says nothing of any other time."
}

func span(s api.Span) string { return Time(s.From) + " to " + Time(s.To) }
