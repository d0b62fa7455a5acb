package report

import (
	"fmt"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

func (v *view) plan(p *api.Plan) render.Page {
	head := render.Blocks{render.Title(planHeadline(p)), faint(p.Assumed)}
	if p.Exposure == 0 {
		return v.frame(p, head)
	}
	var body render.Blocks
	for i := range p.Changes {
		item := v.change(p, &p.Changes[i], fmt.Sprintf("%2d. ", i+1))
		if p.Changes[i].Removes == 0 && i+1 < len(p.Changes) {
			item.Body.Add(say("Another route gives the same access, and goes with a change below."))
		}
		for j := range p.Alternatives {
			if other := &p.Alternatives[j]; other.InsteadOf == i+1 {
				item.Body.Add(v.change(p, &other.Change, "Or: "))
			}
		}
		body.Add(apart(item))
	}
	return v.frame(p, head, body, v.remaining(p), v.guardOffers(p.Guards), apart(faint(p.Method)), render.Section{
		Heading: advice(render.Plain, "Nothing was applied. Review these files, then run "+api.ApplyScript+" with `sh`:"),
		Body:    sayEach(render.Plain, p.Written),
	})
}

func planHeadline(p *api.Plan) render.Paragraph {
	switch {
	case p.Exposure == 0 && !p.SawAll(api.TopicAccess):
		return render.Say(render.Warning, "The exposure is unknown: there is none in what was seen.")
	case p.Exposure == 0 && p.Subject.Name != "":
		return render.Say(render.Good, "There is no exposure to cut: "+p.Subject.String()+" has nothing here beyond what is meant.")
	case p.Exposure == 0:
		return render.Say(render.Good, "There is no exposure to cut.")
	case len(p.Changes) == 0 && p.Stopped:
		return render.Say(render.Warning, fmt.Sprintf("The search stopped before it found a change. The exposure is %d.", p.Exposure))
	case len(p.Changes) == 0:
		return render.Say(render.Warning, "No permitted change cuts any of the exposure.")
	}
	return render.Say(render.Bold, fmt.Sprintf("%s: exposure falls from %d to %d (pairs of a subject and a Secret that it reaches).",
		english.Count(len(p.Changes), "change"), p.Exposure, p.ExposureAfter))
}

func (v *view) remaining(p *api.Plan) render.Block {
	const mostShown = 10
	shown := p.Remaining
	if len(shown) == 0 {
		return nil
	}
	if !v.listsAll() {
		shown = shown[:min(len(shown), mostShown)]
	}
	section := render.Section{Heading: render.Say(render.Warning, "No permitted change cuts these:"), Body: render.Blocks{v.accessTable(shown)}}
	if p.Subject.Name != "" {
		section.Heading = render.Say(render.Warning, "It keeps these, although they are not meant:")
		section.Body.Add(andMore(len(p.Remaining)-len(shown), " (--all shows more)"))
		return render.Blocks{section, titled("Why", adviceItems(lists.Map(p.Obstacles, v.obstacleText)))}
	}
	if more := p.RemainingCount - len(shown); more > 0 {
		section.Body.Add(faint("and " + english.Count(more, "more subject")))
	}
	why := "Each step rests on access that is meant, or that is built in."
	if p.AuditLog != nil {
		why = "Each step rests on access that is meant, built in, or in use."
	}
	return render.Blocks{section, say(why + " If the whole chain is meant too, list it under expected.")}
}

// obstacleText says why some access stays, and what else would end it.
func (v *view) obstacleText(o api.Obstacle) string {
	fixFor := func(s ident.Subject) string { return "`" + v.Command("fix", "--subject", s.String()) + "`" }
	var text string
	switch o.Reason {
	case api.OfGroup:
		text = "It has the rights of " + o.Group.String() + prefixed(" from ", objectText(o.Binding)) + ", which others share."
		switch parent, _ := o.Group.Parent(); {
		case o.Group == ident.Masters:
			text += " Take it out of that group."
		case o.Group.IsEveryone() || parent == ident.AllAccounts:
			text += " Nobody can leave that group: " + fixFor(o.Group) + " cuts it for all."
		default:
			text += " End that membership, or cut it for all with " + fixFor(o.Group) + "."
		}
	case api.WithMeant:
		text = objectText(o.Binding) + " also gives it access that is meant. Give it that by a narrower role first, or list the rest under expected."
	case api.InUse:
		text = "The audit log shows " + objectText(o.Binding) + " in use."
	case api.Unbound:
		text = "The chain starts with a right that Kubernetes or an add-on gives."
	}
	if o.Through.Name != "" {
		text += " The chain leads through " + o.Through.String() + ": see " + fixFor(o.Through) + "."
	}
	return joined(" ", text, prefixed("To close the add-on's route for everyone: ", o.Setting))
}

func (v *view) change(p *api.Plan, c *api.Change, label string) render.Item {
	most, about := 3, ""
	if v.listsAll() {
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
	item := unmarked(render.Say(render.Bold, joined("  ", joined(": ", object, c.Text), c.Location.String())).Labelled(label))
	item.Body.Add(say(fmt.Sprintf("Removes %s%d. Takes from %s: %s.", about, c.Removes, affectsText(c), takesText(c, most))))
	item.Body.Add(sayEach(render.Plain, adviceOn(c)), commands(c.Command))
	item.Body.Add(sayEach(render.Warning, cautionsOn(&p.Header, c, len(p.Written) > 0)))
	return item
}

var useText = map[api.UseInLog]string{
	api.NotUsed:       "The audit log shows no use of what this takes.",
	api.NarrowedToUse: "This keeps what the audit log shows in use.",
	api.NotRecorded:   "The audit log may not record the use of this right, so check that it is not needed.",
}

func affectsText(c *api.Change) string {
	names := lists.Strings(c.Affects[:min(len(c.Affects), mostSubjects)])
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
	owned := between("", c.Owner, " owns this object: make the change at its source, or it will be undone.")
	return nonEmpty(c.Warning, addonCaution(h, c, written), owned)
}
