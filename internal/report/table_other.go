package report

import (
	"fmt"
	"strings"

	"secret-audit/internal/english"
	"secret-audit/internal/result"
)

func (s *screen) verification(v *result.Verification) {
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

func affectsText(c *result.Change) string {
	names := make([]string, min(len(c.Affects), mostSubjects))
	for i, subject := range c.Affects[:len(names)] {
		names[i] = subject.String()
	}
	return english.AndMore(names, c.AffectsCount-len(names))
}

func takesText(c *result.Change, most int) string {
	if len(c.AlsoTakes) > most {
		return strings.Join(c.AlsoTakes[:most], "; ") + "; and more"
	}
	return strings.Join(c.AlsoTakes, "; ")
}

// addonCaution says what is special about a change to an add-on.
func addonCaution(h *result.Header, c *result.Change, written bool) string {
	addon := addonOf(h, c.Addon)
	switch {
	case c.Addon == "":
	case c.Action != result.ChangeSetting:
		return joined(" To narrow it instead: ", "A stock install of "+addon.Title+" has this right, and may not work without it.", addon.Narrow)
	case written:
		return "No file is written for a setting: change it where the add-on is installed."
	}
	return ""
}

func (s *screen) plan(p *result.Plan) {
	switch {
	case p.Exposure == 0 && !p.Complete:
		s.say(yellow, "", "The exposure is unknown: there is none in what was seen.")
		return
	case p.Exposure == 0:
		s.say(green, "", "There is no exposure to cut.")
		return
	case len(p.Changes) == 0:
		s.say(yellow, "", "No single permitted change cuts any of the exposure.")
	default:
		s.say(bold, "", fmt.Sprintf("%s: exposure falls from %d to %d (pairs of a subject and a Secret that it reaches).", english.Count(len(p.Changes), "change"), p.Exposure, p.ExposureAfter))
	}
	for i := range p.Changes {
		c, most := &p.Changes[i], 3
		if s.wide {
			most = len(c.AlsoTakes)
		}
		s.blank()
		s.say(bold, fmt.Sprintf("%2d. ", i+1), joined("  ", joined(": ", objectText(c.Object), c.Text), c.Location.String()))
		s.say(plain, "    ", fmt.Sprintf("Removes %d. Takes from %s: %s.", c.Removes, affectsText(c), takesText(c, most)))
		if line := addonCaution(&p.Header, c, len(p.Written) > 0); line != "" {
			s.say(yellow, "    ", line)
		}
		if c.Owner != "" {
			s.say(yellow, "    ", c.Owner+" owns this object: make the change at its source, or it will be undone.")
		}
	}
	if len(p.Remaining) > 0 {
		s.blank()
		s.say(yellow, "", "No permitted change cuts these:")
		s.entries(gutter, p.Remaining, true, true)
	}
	s.blank()
	s.say(faint, "", p.Method)
	if len(p.Written) > 0 {
		s.blank()
		s.say(plain, "", "Nothing was applied. Review these files, then run `kubectl apply -R -f` on their folder:")
	}
	for _, name := range p.Written {
		s.say(plain, gutter, name)
	}
}

func (s *screen) catalogue(c *result.Catalogue) {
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

func (s *screen) testRun(run *result.TestRun) {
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
