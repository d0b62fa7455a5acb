package report

import (
	"fmt"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
)

// catalogue shows on a screen either the table of rules or the details of one. Any other page has both.
func (v *view) catalogue(c *api.Catalogue) render.Page {
	table := render.Table{Header: []string{"Rule", "Severity", "Fires when"}}
	var details render.Blocks
	for _, r := range c.Rules {
		severity, about := r.Severity, r.Title
		if !r.Enabled {
			severity = "off"
		}
		if v.wide {
			about = r.Description
		}
		table.Add(nameCell(r.ID), gradeCell(severity), cell(about))
		description, fix := advice(render.Plain, r.Description), advice(render.Plain, r.Fix)
		if v.screen {
			details.Add(title(fmt.Sprintf("%s (%s): %s", r.ID, severity, r.Title)), apart(description), apart(fix.Labelled("Fix: ")))
			continue
		}
		fix.Label = render.Strong("Fix.").Between("", " ")
		details.Add(titled(r.ID, description.Labelled("Severity: "+string(severity)+". "), fix))
	}
	switch {
	case v.screen && c.Detailed:
		return v.frame(c, details)
	case v.screen:
		return v.frame(c, table)
	}
	page := v.frame(c, title("Rules"), advice(render.Plain, "This page is the output of `kubectl secret-audit rules -o markdown`."), table, details)
	page.Standalone, page.Whole = true, true
	return page
}

func (v *view) testRun(run *api.TestRun) render.Page {
	var items render.Blocks
	failed := 0
	for _, test := range run.Tests {
		name := test.Location.String() + ": " + test.Name
		item := unmarked(render.Say(render.Good, name).Labelled("PASS "))
		if test.Failure != "" {
			failed++
			item.Line = render.Say(render.Bad, name+": "+test.Failure).Labelled("FAIL ")
		} else if len(test.Printed) == 0 {
			continue
		}
		item.Body = sayEach(render.Plain, test.Printed)
		items.Add(item)
	}
	return v.frame(run, items, render.Say(render.Bold, fmt.Sprintf("%d passed, %d failed", len(run.Tests)-failed, failed)))
}
