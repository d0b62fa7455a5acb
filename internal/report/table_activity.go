package report

import (
	"strconv"
	"strings"

	"secret-audit/internal/api"
)

func (s *screen) activity(d *api.Activity) {
	s.say(bold, "", activityHeadline(d))
	for _, list := range deedLists(d) {
		if len(list.deeds) == 0 {
			continue
		}
		s.blank()
		s.say(yellow, "", list.title+":")
		shown, rest := list.fold(s.All || s.wide)
		s.deeds(shown)
		if rest != "" {
			s.say(faint, gutter+"+ ", rest+" (--all lists them)")
		}
	}
}

func (s *screen) deeds(deeds []api.LoggedAccess) {
	const mostRows = 40
	shown := len(deeds)
	if !s.All && !s.wide {
		shown = min(shown, mostRows)
	}
	header := []string{"SUBJECT", "DID", "TIMES", "WHEN"}
	if s.wide {
		header = append(header, "ALLOWED BY", "FROM")
	}
	rows := make([][]cell, shown)
	for i := range rows {
		d := &deeds[i]
		rows[i] = []cell{
			text(d.Subject.String(), parenthesized(joined(", ", behindText(d), originText(d)))),
			text(deedText(d)),
			text(strconv.Itoa(d.Count)),
			text(api.LogTime(d.First), joined(" ", ifSet(lastText(d), "to"), lastText(d))),
			text(strings.Join(d.AllowedBy, ", ")),
			text(strings.Join(d.Addresses, ", "), parenthesized(strings.Join(d.Clients, ", "))),
		}[:len(header)]
	}
	s.table(gutter, header, rows)
	s.more(len(deeds) - shown)
}
