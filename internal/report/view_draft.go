package report

import (
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
)

func (v *view) draft(d *api.Draft) render.Page {
	head := render.Blocks{title("Wrote " + d.File + ".")}
	if key := d.OwnerLabel + d.OwnerAnnotation; key != "" {
		head.Add(say("The namespaces' owners are marked by " + key + ": " + english.Some(d.Owners, mostSubjects) + "."))
	}
	open := 0
	for _, n := range severityCounts(&d.Summary) {
		open += n
	}
	line := fmt.Sprintf("Findings on access go from %d to %d.", d.FindingsBefore, d.FindingsAfter)
	if others := open - d.FindingsAfter; others > 0 {
		line += " The file does not touch " + english.Count(others, "other finding") + "."
	}
	line += " Read the file, commit it, and run `" + v.Command("scan") + "`."
	return v.frame(d, head, acceptedList(d.Expected), undecidedList(d.Undecided), apart(advice(render.Plain, line)))
}

func acceptedList(entries []api.Expectation) render.Block {
	const mostShown = 10
	if len(entries) == 0 {
		return apart(say("Nothing was accepted: no add-on and no team was recognised."))
	}
	var addons, teams []string
	for i := range entries {
		if e := &entries[i]; e.Addon != "" {
			addons = append(addons, e.Addon)
		} else {
			teams = append(teams, expectationText(e))
		}
	}
	var body render.Blocks
	if addons = slices.Compact(addons); len(addons) > 0 {
		body.Add(render.Bullets(render.Plain, english.Count(len(addons), "add-on")+", with only the rights of a stock install: "+english.List(addons)))
	}
	body.Add(render.Bullets(render.Plain, teams[:min(len(teams), mostShown)]...), andMore(len(teams)-mostShown, ", in the file"))
	return render.Section{Heading: render.Say(render.Good, "Accepted"), Body: body}
}

func undecidedList(items []api.Undecided) render.Block {
	const mostNamed = 12
	var lines []string
	for _, why := range api.Surprises {
		var names []string
		for i := range items {
			switch item := &items[i]; {
			case item.Why != why:
			case why == api.SurpriseSetting:
				lines = append(lines, undecidedText(item))
			default:
				names = append(names, item.Subjects...)
			}
		}
		lines = append(lines, prefixed(surpriseTitles[why]+": ", english.Some(names, mostNamed)))
	}
	return render.Section{
		Heading: render.Say(render.Warning, "Left for you to decide, at the end of the file"),
		Body:    render.Bullets(render.Plain, lines...),
	}
}
