package report

import (
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
)

func (v *view) activity(d *api.Activity) render.Page {
	const mostRows = 40
	var body render.Blocks
	for _, list := range loggedLists(d) {
		listed, routine := list.fold(v.foldsRoutine)
		shown := v.shown(len(listed), mostRows)
		section := render.Section{
			Heading: render.Say(render.Warning, list.title+":"),
			Body:    render.Blocks{v.loggedTable(listed[:shown]), andMore(len(listed)-shown, allShowsThem)},
		}
		if routine != "" {
			section.Body.Add(v.leftOut(routine + " (--all lists them)"))
		}
		body.Add(section)
	}
	return v.frame(d, title(activityHeadline(d)), body)
}

// foldsRoutine reports whether a request is routine, and no flag has asked for the requests of its subject.
func (v *view) foldsRoutine(a api.LoggedAccess) bool {
	isAskedFor := v.listsAll() || v.Addons && a.Addon != "" || v.Builtin && a.Addon == ""
	return a.Routine && !isAskedFor
}

func (v *view) loggedTable(accesses []api.LoggedAccess) render.Table {
	table := render.Table{Header: []string{"Subject", "Did", "Times", "When", "Allowed by", "From"}}
	for i := range accesses {
		a := &accesses[i]
		first, last := api.LogTime(a.First), api.LogTime(a.Last)
		if last == first {
			last = ""
		}
		table.Add(
			render.NewCell(render.Name(a.Subject.String()), render.Words(parenthesized(joined(", ", behindText(a), originText(a))))),
			cell(loggedText(a)),
			cell(strconv.Itoa(a.Count)),
			cell(first, prefixed("to ", last)),
			cell(strings.Join(a.AllowedBy, ", ")),
			cell(strings.Join(a.Addresses, ", "), parenthesized(strings.Join(a.Clients, ", "))),
		)
	}
	if !v.wide {
		table.Drop("Allowed by")
		table.Drop("From")
	}
	return table
}
