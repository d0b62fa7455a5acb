package report

import (
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// A screen holds about this many items of a step. The others are counted, and the formats for a ticket have them all.
const mostItems = 12

func (s *screen) impact(d *api.Impact) {
	s.say(bold, "", impactHeadline(d))
	steps := 0
	step := func(title string, items int) {
		if items > 0 {
			steps++
			s.blank()
			s.say(yellow, fmt.Sprint(steps, ". "), title)
		}
	}
	step(revokeTitle, len(d.Revoke))
	s.tasks(d.Revoke)
	step(checkTitle, len(d.Check))
	s.tasks(d.Check)
	certain, conditional := splitExposed(d)
	step(rotateTitle, len(certain)+len(d.Unnamed)+len(d.UnnamedConditional))
	s.exposed(certain)
	if text := unnamedText(d); text != "" {
		s.say(plain, bullet, text)
	}
	restart, automatic := splitConsumers(d)
	step(restartTitle, len(restart))
	for _, r := range restart[:s.shown(len(restart))] {
		if len(r.Commands) == 0 {
			s.say(plain, bullet, r.Object.String()+": replace its pods.")
		}
		s.commands(gutter, r.Commands)
	}
	s.more(len(restart) - s.shown(len(restart)))
	step(conditionalTitle, len(conditional))
	s.conditionalCauses(exposedCauses(conditional), secretsText)
	s.automatic(automatic)
}

func (s *screen) shown(items int) int {
	if s.All || s.wide || items <= mostItems+1 {
		return items
	}
	return mostItems
}

func (s *screen) tasks(tasks []api.Task) {
	for _, t := range tasks[:s.shown(len(tasks))] {
		st := plain
		if t.Seen {
			st = red
		}
		s.say(st, bullet, joined(": ", t.Object.String(), t.Text))
		s.commands(body, t.Commands)
	}
	s.more(len(tasks) - s.shown(len(tasks)))
}

// commands are never wrapped, so that they can be copied.
func (s *screen) commands(indent string, commands []string) {
	for _, command := range commands {
		s.raw(indent + s.paint(cyan, Printable(command)))
	}
}

var evidenceStyles = map[api.Evidence]style{api.WasRead: red, api.WasHeld: red, api.MayBeRead: yellow, api.NotSeen: faint}

// exposed folds no Secret that was read or held. It gives each way of rotating once, and then refers to it.
func (s *screen) exposed(secrets []api.Exposed) {
	sure := slices.IndexFunc(secrets, func(e api.Exposed) bool { return e.Evidence != api.WasRead && e.Evidence != api.WasHeld })
	shown := len(secrets)
	if sure >= 0 {
		shown = max(sure, s.shown(len(secrets)))
	}
	said := map[string]string{}
	for i := range secrets[:shown] {
		e := &secrets[i]
		name := e.Scope().String()
		s.say(bold, bullet, joined("  ", name, bracketed(joined(", ", e.Type, joined(" ", ifSet(e.Owner, "owner"), e.Owner), string(e.Level)))))
		if e.Evidence != "" {
			s.say(evidenceStyles[e.Evidence], body, joined(": ", english.Capital(evidenceWords[e.Evidence]), e.Because)+".")
		}
		s.say(plain, body+"How: ", howText(e))
		text := e.Rotate.Text
		if first := said[text]; first != "" {
			text = "As for " + first + "."
		} else {
			said[text] = name
		}
		s.say(plain, body+"Rotate: ", joined(" ", joined(": ", sourceText(e), text), copiesText(e)))
		s.commands(body, e.Rotate.Commands)
	}
	var rest []string
	for i := range secrets[shown:] {
		rest = append(rest, secrets[shown+i].Scope().String())
	}
	if len(rest) > 0 {
		const named = 30
		s.hang(faint, gutter, body, fmt.Sprintf("… and %d more (--all shows them, and so does -o markdown): %s", len(rest), english.Some(rest, named)))
	}
}

func ifSet(value, word string) string {
	if value == "" {
		return ""
	}
	return word
}

func (s *screen) automatic(consumers []api.Restart) {
	if len(consumers) == 0 {
		return
	}
	s.blank()
	s.say(bold, "", automaticTitle)
	var names []string
	for i, r := range consumers {
		names = append(names, r.Object.String())
		if i+1 == len(consumers) || consumers[i+1].Text != r.Text {
			s.say(plain, bullet, english.Some(names, s.shown(len(names)))+": "+r.Text)
			names = nil
		}
	}
}
