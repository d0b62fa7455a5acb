package report

import (
	"cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// This file has the words for the changes of members and of the settings.

func (v *view) otherChanges(r *api.Report) render.Block {
	const mostLines = 10
	section := func(heading string, lines []string) render.Block {
		shown := v.shown(len(lines), mostLines)
		return titled(heading, render.Bullets(render.Warning, lines[:shown]...), andMore(len(lines)-shown, allShowsThem))
	}
	mostNames := 0
	if v.folds() {
		mostNames = mostSubjects
	}
	return render.Blocks{
		section("Changed members", memberLines(r.MemberChanges, mostNames)),
		section("Changed settings", lists.Map(r.SettingsChanges, settingsLine)),
	}
}

// memberLines tells a change once, with the clusters that it holds in. mostNames is 0 to name every member.
func memberLines(changes []api.MemberChange, mostNames int) []string {
	type line struct{ text, target string }
	var all []line
	add := func(verb string, c api.MemberChange, names []string) {
		if len(names) > 0 {
			text := english.Some(names, cmp.Or(mostNames, len(names)))
			all = append(all, line{verb + c.Group.String() + ": " + text + ".", c.Target})
		}
	}
	for _, c := range changes {
		add("Joined ", c, c.Joined)
		add("Left ", c, c.Left)
	}
	return lists.Map(lists.GroupBy[[]line](all, func(l line) string { return l.text }), func(same []line) string {
		targets := nonEmpty(lists.Map(same, func(l line) string { return l.target })...)
		return joined(" ", same[0].text, bracketed(english.Some(targets, mostClusters)))
	})
}

func settingsLine(c api.SettingsChange) string {
	verb := "Added to "
	if c.Change == api.Removed {
		verb = "Removed from "
	}
	return joined(" ", verb+"the settings' "+c.Section+": "+c.Entry, parenthesized(c.Reason))
}

// otherChangesText follows the counts of findings, which may all be zero although something has changed.
func otherChangesText(r *api.Report) string {
	var what []string
	if len(r.MemberChanges) > 0 {
		what = append(what, "the members of groups")
	}
	if len(r.SettingsChanges) > 0 {
		what = append(what, "the settings")
	}
	return english.Capital(between("", english.List(what), " have changed."))
}
