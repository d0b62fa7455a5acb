package report

import (
	"fmt"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

func (s *screen) verification(v *api.Verification) {
	asked := fmt.Sprintf("%s that the chains rest on, and %s", english.Count(v.Allowed, "right"), english.Count(v.Denied, "denied request"))
	if len(v.Disagreements) == 0 {
		s.say(green, "", "The API server agrees on "+asked+".")
		return
	}
	s.say(red, "", english.Count(len(v.Disagreements), "disagreement")+" among "+asked+".")
	var rows [][]cell
	for _, d := range v.Disagreements {
		request := joined(" in ", joined(" ", d.Verb, d.Resource, d.Name), d.Namespace)
		rows = append(rows, []cell{text(d.Subject.String()), text(request), text(d.Expected), text(d.Server), text(d.Reason)})
	}
	s.blank()
	s.table("", []string{"SUBJECT", "REQUEST", "RBAC", "SERVER", "SERVER'S REASON"}, rows)
	s.blank()
	s.say(plain, "", "Another authorizer, such as cloud IAM or a webhook, may be at work, or RBAC changed during the run.")
}

func (s *screen) catalogue(c *api.Catalogue) {
	var rows [][]cell
	for _, r := range c.Rules {
		severity := graded(r.Severity)
		if !r.Enabled {
			severity = text("off")
		}
		if c.Detailed {
			s.say(bold, "", r.ID+" ("+severity.lines[0]+"): "+r.Title)
			s.blank()
			s.say(plain, "", r.Description)
			s.blank()
			s.say(plain, "Fix: ", r.Fix)
			continue
		}
		about := r.Title
		if s.wide {
			about = r.Description
		}
		rows = append(rows, []cell{text(r.ID), severity, text(about)})
	}
	s.table("", []string{"RULE", "SEVERITY", "FIRES WHEN"}, rows)
}

func (s *screen) testRun(run *api.TestRun) {
	failed := 0
	for _, test := range run.Tests {
		if test.Failure != "" {
			failed++
			s.say(red, "FAIL ", test.Location.String()+": "+test.Name+": "+test.Failure)
		} else if len(test.Printed) > 0 {
			s.say(green, "PASS ", test.Location.String()+": "+test.Name)
		}
		for _, line := range test.Printed {
			s.say(plain, "     ", line)
		}
	}
	s.say(bold, "", fmt.Sprintf("%d passed, %d failed", len(run.Tests)-failed, failed))
}
