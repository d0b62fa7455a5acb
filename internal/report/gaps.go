package report

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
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
	case g.Accepted:
		return text + ". A reviewer has accepted this state of it"
	case g.Status == api.Changed:
		text += ". It was unseen before too, and this change may alter what it deploys"
	}
	return joined(". Fix: ", text, g.Hint)
}

func outside(namespaces []string) string { return prefixed(" outside ", english.Some(namespaces, 3)) }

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
	slices.SortStableFunc(gaps, func(a, b *api.Gap) int { return cmp.Compare(a.Reason, b.Reason) })
	var parts []string
	for _, alike := range lists.GroupBy[[]*api.Gap](gaps, func(g *api.Gap) api.GapReason { return g.Reason }) {
		var names, customKinds []string
		// The clusters of a fleet often share a gap.
		for _, g := range lists.DistinctBy(alike, func(g *api.Gap) string { return g.What }) {
			if g.Group != "" && g.Kind != ident.Any {
				customKinds = append(customKinds, g.What)
			} else {
				names = append(names, g.What)
			}
		}
		if len(customKinds) > named {
			customKinds = []string{english.Count(len(customKinds), "custom kind")}
		}
		remark := remarks[alike[0].Reason]
		if alike[0].Reason == api.Forbidden && len(customKinds) > 0 {
			remark += ": see `kubectl secret-audit role`"
		}
		parts = append(parts, joined(" ", english.Some(append(customKinds, names...), named), parenthesized(remark)))
	}
	return strings.Join(parts, "; ")
}

func forbiddenLines(gaps []*api.Gap) []string {
	// A few are worth their own hints.
	const few = 2
	if len(gaps) <= few {
		return lists.Map(gaps, gapText)
	}
	var lines []string
	for _, alike := range lists.GroupBy[[]*api.Gap](gaps, func(g *api.Gap) string { return outside(g.ListedIn) }) {
		resources := lists.Map(alike, func(g *api.Gap) string { return g.What })
		lines = append(lines, strings.Join(resources, ", ")+cmp.Or(outside(alike[0].ListedIn), " in the whole cluster"))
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
