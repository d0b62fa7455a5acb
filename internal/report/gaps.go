package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

func gapText(g *api.Gap) string {
	text := g.What + ": " + g.Why + outside(g.ListedIn)
	if at := g.Location; at.Line > 0 && at.File == g.What {
		text = at.String() + ": " + g.Why
	} else if at.Line > 0 {
		text += " (" + at.String() + ")"
	}
	if g.Reason != api.Unread && g.Reason != api.Stale { // Those name their cluster themselves.
		text = joined(" ", bracketed(g.Cluster), text)
	}
	switch {
	case g.Exception != nil && g.Status == api.Excepted:
		return text + ". Excepted: " + g.Exception.Reason
	case g.Status == api.Changed:
		text += ". It was unseen before too, and this change may alter what it deploys"
	}
	return joined(". Fix: ", text, g.Hint)
}

func outside(namespaces []string) string {
	if len(namespaces) == 0 {
		return ""
	}
	return " outside " + english.Some(namespaces, 3)
}

// gapLines has a line for each gap, those that count first. Lists that are forbidden in the same places share one
// and, unless all is set, so do the tolerated gaps, and the old gaps that a change does not touch and that do not count.
func gapLines(doc api.Document, all bool) []string {
	r, isReport := doc.(*api.Report)
	gaps := slices.Clone(doc.Head().Gaps)
	urgency := map[api.Status]int{api.Existing: 1, api.Excepted: 2}
	slices.SortStableFunc(gaps, func(a, b api.Gap) int { return urgency[a.Status] - urgency[b.Status] })
	var lines, old []string
	var forbidden, tolerated []*api.Gap
	for i := range gaps {
		switch g := &gaps[i]; {
		case !all && g.Tolerated:
			tolerated = append(tolerated, g)
		case isReport && !all && g.Status == api.Existing && !r.Counts(g):
			old = append(old, g.What)
		case !all && g.Reason == api.Forbidden && g.Status != api.Excepted && g.Cluster == "":
			forbidden = append(forbidden, g)
		default:
			lines = append(lines, gapText(g))
		}
	}
	lines = append(forbiddenLines(forbidden), lines...)
	if len(tolerated) > 0 {
		lines = append(lines, toleratedLine(tolerated))
	}
	if len(old) > 0 {
		lines = append(lines, english.Count(len(old), "older gap")+" that this change does not touch: "+english.Some(old, 2))
	}
	return lines
}

// toleratedLine names some tolerated gaps of each reason.
func toleratedLine(gaps []*api.Gap) string {
	const named = 3
	remarks := map[api.GapReason]string{
		api.Skipped:     "skipped",
		api.Forbidden:   "forbidden",
		api.Unlisted:    "not read",
		api.UnknownRole: "granted, and not in the input",
		api.Unexported:  "not in --identities",
	}
	byReason := map[api.GapReason][]*api.Gap{}
	for _, g := range gaps {
		// The clusters of a fleet often share a gap.
		if !slices.ContainsFunc(byReason[g.Reason], func(other *api.Gap) bool { return other.What == g.What }) {
			byReason[g.Reason] = append(byReason[g.Reason], g)
		}
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		var names, customKinds []string
		for _, g := range byReason[reason] {
			if g.Group != "" && g.Kind != ident.Any {
				customKinds = append(customKinds, g.What)
			} else {
				names = append(names, g.What)
			}
		}
		if len(customKinds) > named {
			customKinds = []string{english.Count(len(customKinds), "custom kind")}
		}
		parts = append(parts, joined(" ", english.Some(append(customKinds, names...), named), parenthesized(remarks[reason])))
	}
	return strings.Join(parts, "; ")
}

func forbiddenLines(gaps []*api.Gap) []string {
	// A few are worth their own hints.
	const few = 2
	var lines []string
	if len(gaps) <= few {
		for _, g := range gaps {
			lines = append(lines, gapText(g))
		}
		return lines
	}
	byPlace := map[string][]string{}
	for _, g := range gaps {
		byPlace[outside(g.ListedIn)] = append(byPlace[outside(g.ListedIn)], g.What)
	}
	for place, resources := range byPlace {
		lines = append(lines, strings.Join(resources, ", ")+cmp.Or(place, " in the whole cluster"))
	}
	slices.Sort(lines)
	return []string{"You may not list " + strings.Join(lines, "; nor ") + "."}
}

// gapAdvice names the flag for a run that only old gaps keep from passing.
func gapAdvice(r *api.Report) string {
	touched := slices.ContainsFunc(r.Gaps, func(g api.Gap) bool { return r.Counts(&g) && g.Status != api.Existing })
	if r.Verdict != api.Incomplete || touched {
		return ""
	}
	return "Only gaps that the base has too, and that this change does not touch, stop this run. With --gaps changed it passes."
}
