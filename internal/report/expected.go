package report

import (
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the words for the settings' expected.

// expectationText says whom an entry expects to reach what, and why.
func expectationText(e *api.Expectation) string {
	text := english.List(e.Subjects)
	if e.Addon != "" {
		text = joined(" in ", "the add-on "+e.Addon, e.Namespace)
	}
	switch {
	case len(e.Secrets) > 0:
		text += " for " + strings.Join(e.Secrets, ", ")
	case e.Addon == "" && e.Namespaces == "" && slices.ContainsFunc(e.Subjects, func(s string) bool { return !strings.Contains(s, "{") }):
		text += " for every Secret"
	}
	return text + prefixed(" in the namespaces with ", e.Namespaces) + ": " + e.Reason
}

// idleExpectations has a line for each entry that should be renewed or removed or, with all, for every entry.
func idleExpectations(r *api.Report, all bool) []string {
	var lines []string
	for i := range r.Expected {
		e := &r.Expected[i]
		state := string(e.State)
		if e.State == api.Expired {
			state += " after " + e.Expires
		}
		if all || e.State == api.Expired || e.State == api.Unused {
			lines = append(lines, state+": "+expectationText(e)+" ("+e.Location.String()+")")
		}
	}
	return lines
}

// expectedChanges has a line for each entry that a change adds or removes.
func expectedChanges(r *api.Report) []string {
	var lines []string
	for i := range r.ExpectedChanges {
		c := &r.ExpectedChanges[i]
		verb := "It expects "
		if c.Change == api.Removed {
			verb = "It no longer expects "
		}
		lines = append(lines, verb+expectationText(&c.Expectation)+between(" (until ", c.Expires, ")"))
	}
	return lines
}

func expectedText(a *api.Access) string {
	if a.Expected {
		return "yes"
	}
	return "no"
}

// unexpectedFirst keeps the order otherwise.
func unexpectedFirst(entries []api.Access) []api.Access {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b api.Access) int { return lists.TrueFirst(!a.Expected, !b.Expected) })
}
