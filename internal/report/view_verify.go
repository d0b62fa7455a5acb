package report

import (
	"fmt"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
)

func (v *view) verification(d *api.Verification) render.Page {
	asked := fmt.Sprintf("%s that the chains rest on, and %s", english.Count(d.Allowed, "right"), english.Count(d.Denied, "denied request"))
	if len(d.Disagreements) == 0 {
		return v.frame(d, render.Say(render.Good, "The API server agrees on "+asked+"."))
	}
	table := render.Table{Header: []string{"Subject", "Request", "RBAC", "Server", "Server's reason"}}
	for _, row := range d.Disagreements {
		request := joined(" in ", joined(" ", row.Verb, row.Resource, row.Name), row.Namespace)
		table.Add(nameCell(row.Subject.String()), cell(request), cell(row.Expected), cell(row.Server), cell(row.Reason))
	}
	return v.frame(d, render.Say(render.Bad, english.Count(len(d.Disagreements), "disagreement")+" among "+asked+"."),
		apart(table),
		apart(say("Another authorizer, such as cloud IAM or a webhook, may be at work, or RBAC changed during the run.")),
	)
}
