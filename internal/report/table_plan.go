package report

import (
	"fmt"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

var useText = map[api.UseInLog]string{
	api.NotUsed:       "The audit log shows no use of what this takes.",
	api.NarrowedToUse: "This keeps what the audit log shows in use.",
	api.NotRecorded:   "The audit log may not record the use of this right, so check that it is not needed.",
}

func affectsText(c *api.Change) string {
	names := make([]string, min(len(c.Affects), mostSubjects))
	for i, subject := range c.Affects[:len(names)] {
		names[i] = subject.String()
	}
	return english.AndMore(names, c.AffectsCount-len(names))
}

func takesText(c *api.Change, most int) string {
	if len(c.AlsoTakes) > most {
		return strings.Join(c.AlsoTakes[:most], "; ") + "; and more"
	}
	return strings.Join(c.AlsoTakes, "; ")
}

// addonCaution says what is special about a change to an add-on.
func addonCaution(h *api.Header, c *api.Change, written bool) string {
	addon := addonOf(h, c.Addon)
	switch {
	case c.Addon == "":
	case c.Action != api.ChangeSetting:
		return joined(" To narrow it instead: ", "A stock install of "+addon.Title+" has this right, and may not work without it.", addon.Narrow)
	case written:
		return "No file is written for a setting: change it where the add-on is installed."
	}
	return ""
}

func adviceOn(c *api.Change) []string { return nonEmpty(useText[c.Use], c.Advice) }

func cautionsOn(h *api.Header, c *api.Change, written bool) []string {
	cautions := nonEmpty(c.Warning, addonCaution(h, c, written))
	if c.Owner != "" {
		cautions = append(cautions, c.Owner+" owns this object: make the change at its source, or it will be undone.")
	}
	return cautions
}

func (s *screen) plan(p *api.Plan) {
	switch {
	case p.Exposure == 0 && !p.SawAll(api.TopicAccess):
		s.say(yellow, "", "The exposure is unknown: there is none in what was seen.")
	case p.Exposure == 0:
		s.say(green, "", "There is no exposure to cut.")
	case len(p.Changes) == 0 && p.Stopped:
		s.say(yellow, "", fmt.Sprintf("The search stopped before it found a change. The exposure is %d.", p.Exposure))
	case len(p.Changes) == 0:
		s.say(yellow, "", "No permitted change cuts any of the exposure.")
	default:
		s.say(bold, "", fmt.Sprintf("%s: exposure falls from %d to %d (pairs of a subject and a Secret that it reaches).", english.Count(len(p.Changes), "change"), p.Exposure, p.ExposureAfter))
	}
	if p.Assumed != "" {
		s.say(faint, "", p.Assumed)
	}
	if p.Exposure == 0 {
		return
	}
	for i := range p.Changes {
		s.blank()
		s.change(p, &p.Changes[i], fmt.Sprintf("%2d. ", i+1))
		if p.Changes[i].Removes == 0 && i+1 < len(p.Changes) {
			s.say(plain, "    ", "Another route gives the same access, and goes with a change below.")
		}
		for j := range p.Alternatives {
			if other := &p.Alternatives[j]; other.InsteadOf == i+1 {
				s.change(p, &other.Change, "    Or: ")
			}
		}
	}
	if len(p.Remaining) > 0 {
		s.remaining(p)
	}
	s.blank()
	s.say(faint, "", p.Method)
	if len(p.Written) > 0 {
		s.blank()
		s.say(plain, "", "Nothing was applied. Review these files, then run "+api.ApplyScript+" with `sh`:")
	}
	for _, name := range p.Written {
		s.say(plain, gutter, name)
	}
}

func (s *screen) remaining(p *api.Plan) {
	const mostShown = 10
	shown := p.Remaining
	if !s.wide {
		shown = shown[:min(len(shown), mostShown)]
	}
	s.blank()
	s.say(yellow, "", "No permitted change cuts these:")
	s.entries(gutter, shown, true, true)
	if more := p.RemainingCount - len(shown); more > 0 {
		s.say(faint, gutter, "and "+english.Count(more, "more subject"))
	}
	why := "Each step rests on access that is meant, or that is built in."
	if p.AuditLog != nil {
		why = "Each step rests on access that is meant, built in, or in use."
	}
	if p.Subject.Name == "" {
		why += " If the whole chain is meant too, list it under expected. To cut one subject off at a cost, run fix with --subject."
	}
	s.say(plain, "", why)
}

func (s *screen) change(p *api.Plan, c *api.Change, label string) {
	indent, most, about := strings.Repeat(" ", len(label)), 3, ""
	if s.wide {
		most = len(c.AlsoTakes)
	}
	if c.Estimated {
		about = "about "
	}
	object := objectText(c.Object)
	// The name of a cloud's grant only repeats the text.
	if c.Command != "" {
		object = c.Object.Kind
	}
	s.say(bold, label, joined("  ", joined(": ", object, c.Text), c.Location.String()))
	s.say(plain, indent, fmt.Sprintf("Removes %s%d. Takes from %s: %s.", about, c.Removes, affectsText(c), takesText(c, most)))
	for _, line := range adviceOn(c) {
		s.say(plain, indent, line)
	}
	if c.Command != "" {
		s.commands(indent, []string{c.Command})
	}
	for _, line := range cautionsOn(&p.Header, c, len(p.Written) > 0) {
		s.say(yellow, indent, line)
	}
}
