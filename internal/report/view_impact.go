package report

import (
	"fmt"
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// impact is a work list. On a ticket it is never cut, since a Secret that is left out is not rotated.
func (v *view) impact(d *api.Impact) render.Page {
	var body render.Blocks
	step := func(heading string, items render.Blocks) {
		if len(items) > 0 {
			body.Add(render.Section{Heading: render.Say(render.Warning, heading).Labelled(fmt.Sprint(len(body)+1, ". ")), Body: items})
		}
	}
	certain, conditional := splitExposed(d)
	restart, automatic := splitConsumers(d)
	rotate := v.exposed(certain)
	if unnamed := unnamedText(d); unnamed != "" {
		rotate.Add(render.Item{Marker: render.Checkbox, Line: say(unnamed)})
	}
	step("Revoke first, or the new values are read too", v.tasks(d.Revoke))
	step("Check that no way back was left", v.tasks(d.Check))
	step("Rotate", rotate)
	step("Then restart", v.restarts(restart))
	step("Rotate these too, unless you can rule out the condition (--conditional gives their work list)",
		v.conditionalCauses(exposedCauses(conditional), secretsText, render.Checkbox))
	body.Add(titled("These get the new values by themselves", v.automatic(automatic)))

	var head render.Block = title(impactHeadline(d))
	if !v.screen {
		asOf := render.Name(d.Source).Between(impactHeadline(d)+" This is ", " as of "+d.Time.Format(time.RFC3339)+".")
		head = render.Blocks{render.Title{Text: render.Name(d.Target).Between("Compromise of ", "")}, render.Paragraph{Text: asOf}}
	}
	page := v.frame(d, head, body)
	page.Whole = true
	return page
}

// shownOfStep is how many items of a step are shown. One item over the limit is shown too, since a line that counts it would be no shorter.
func (v *view) shownOfStep(items int) int {
	const most = 12
	if items == most+1 {
		return items
	}
	return v.shown(items, most)
}

func (v *view) tasks(tasks []api.Task) render.Blocks {
	var items render.Blocks
	for _, t := range tasks[:v.shownOfStep(len(tasks))] {
		line := render.Paragraph{Text: render.Join(": ", render.Name(t.Object.String()), render.Words(t.Text))}
		if t.Seen {
			line.Style = render.Bad
		}
		items.Add(render.Item{Marker: render.Checkbox, Line: line, Body: commands(t.Commands...)})
	}
	if hidden := len(tasks) - len(items); hidden > 0 {
		items.Add(andMore(hidden, allShowsThem))
	}
	return items
}

func commands(lines ...string) render.Blocks {
	return lists.Map(lines, func(line string) render.Block { return render.Command{Line: line, Style: render.Accent} })
}

var evidenceStyles = map[api.Evidence]render.Style{
	api.WasRead: render.Bad, api.WasHeld: render.Bad, api.MayBeRead: render.Warning, api.NotSeen: render.Faint,
}

// exposed folds no Secret that was read or held. A screen gives each way of rotating once, and then refers to it.
func (v *view) exposed(secrets []api.Exposed) render.Blocks {
	shown := len(secrets)
	if sure := slices.IndexFunc(secrets, func(e api.Exposed) bool { return e.Evidence != api.WasRead && e.Evidence != api.WasHeld }); sure >= 0 {
		shown = max(sure, v.shownOfStep(len(secrets)))
	}
	var items render.Blocks
	firstRotatedBy := map[string]string{}
	for i := range secrets[:shown] {
		e := &secrets[i]
		name, rotate := e.Scope().String(), e.Rotate.Text
		if first := firstRotatedBy[rotate]; first != "" && v.screen {
			rotate = "As for " + first + "."
		} else {
			firstRotatedBy[rotate] = name
		}
		items.Add(exposedItem(e, rotate))
	}
	if rest := lists.Map(secrets[shown:], func(e api.Exposed) string { return e.Scope().String() }); len(rest) > 0 {
		const named = 30
		items.Add(andMore(len(rest), " (--all shows them, and so does -o markdown): "+english.Some(rest, named)).Hanging())
	}
	return items
}

func exposedItem(e *api.Exposed, rotate string) render.Item {
	owner := render.Name(e.Owner).Between("owner ", "")
	about := render.Join(", ", render.Words(e.Type), owner, render.Words(string(e.Level))).Between("[", "]")
	evidence := render.Join(": ", render.Strong(english.Capital(evidenceWords[e.Evidence])), render.Words(e.Because))
	howToRotate := render.Join(": ", render.Name(sourceText(e)), render.Advice(rotate))
	return render.Item{
		Marker: render.Checkbox,
		Line:   render.Paragraph{Text: render.Join("  ", render.Name(e.Scope().String()), about), Style: render.Bold},
		Body: render.Blocks{
			render.Paragraph{Text: evidence.Between("", "."), Style: evidenceStyles[e.Evidence]},
			say(howText(e)).Labelled("How: "),
			render.Paragraph{Text: render.Join(" ", howToRotate, render.Words(copiesText(e)))}.Labelled("Rotate: "),
			commands(e.Rotate.Commands...),
		},
	}
}

// restarts has bare commands on a screen, so that they can be copied together.
func (v *view) restarts(consumers []api.Restart) render.Blocks {
	var items render.Blocks
	shown := v.shownOfStep(len(consumers))
	for i, r := range consumers[:shown] {
		switch {
		case !v.screen:
			items.Add(render.Item{Marker: render.Checkbox, Line: usesLine(&consumers[i], ""), Body: commands(r.Commands...)})
		case len(r.Commands) == 0:
			items.Add(render.Bullets(render.Plain, r.Object.String()+": replace its pods."))
		default:
			items.Add(commands(r.Commands...))
		}
	}
	if shown < len(consumers) {
		items.Add(andMore(len(consumers)-shown, allShowsThem))
	}
	return items
}

// automatic has one line on a screen for the consumers that get their values in the same way.
func (v *view) automatic(consumers []api.Restart) render.Blocks {
	var items render.Blocks
	var names []string
	for i, r := range consumers {
		names = append(names, r.Object.String())
		if !v.screen {
			items.Add(render.Item{Line: usesLine(&consumers[i], r.Text)})
		} else if i+1 == len(consumers) || consumers[i+1].Text != r.Text {
			items.Add(render.Bullets(render.Plain, english.Some(names, v.shownOfStep(len(names)))+": "+r.Text))
			names = nil
		}
	}
	return items
}

func usesLine(r *api.Restart, remark string) render.Paragraph {
	secrets := render.Names(lists.Strings(r.Secrets), mostOnPage).Between("uses ", ".")
	return render.Paragraph{Text: render.Join(" ", render.Name(r.Object.String()), secrets, render.Words(remark))}
}
