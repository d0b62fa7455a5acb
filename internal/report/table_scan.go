package report

import (
	"fmt"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

func (s *screen) report(r *api.Report) {
	if line := configLine(r); line != "" {
		s.say(yellow, "", line)
		for _, change := range expectedChanges(r) {
			s.say(yellow, "  - ", change)
		}
		s.blank()
	}
	s.summary(r)
	s.gaps(r)
	if advice := gapAdvice(r); advice != "" {
		s.say(yellow, "", advice)
	}
	s.fleet(r)
	s.changed("Gained access", r.Gained)
	if s.wide {
		s.flat(r)
	} else {
		s.findings(r)
	}
	s.changed("Lost access"+asSeen(r), r.Lost)
	if len(r.Exceptions) > 0 {
		s.blank()
		s.say(bold, "", "Exceptions")
	}
	for i := range r.Exceptions {
		e, st := &r.Exceptions[i], yellow
		if e.State == api.Applied || e.State == api.Unchecked {
			st = plain
		}
		s.say(st, "  - ", exceptionText(e))
	}
	for i, line := range idleExpectations(r, s.All) {
		if i == 0 {
			s.blank()
			s.say(bold, "", "Entries of expected")
		}
		s.say(plain, "  - ", line)
	}
	if n := r.Summary.ConditionalReaders; n > 0 && !r.IsFleet() {
		s.blank()
		s.say(faint, "", "Conditional routes could give more to "+english.Count(n, "subject")+": `"+s.command("who-can", "-A", "--conditional")+"` lists them.")
	}
	s.notes(r)
}

func (s *screen) summary(r *api.Report) {
	s.say(styles[string(r.Verdict)], "", headlineWithSource(r))
	var counts []string
	for i, n := range severityCounts(&r.Summary) {
		if severity := string(api.Severities[i]); n > 0 {
			counts = append(counts, s.paint(styles[severity], fmt.Sprint(n, " ", severity)))
		}
	}
	if r.Summary.Excepted > 0 {
		counts = append(counts, fmt.Sprint(r.Summary.Excepted, " excepted"))
	}
	if compares(r) {
		s.say(plain, "", changeLine(r))
	} else if len(counts) > 0 {
		for _, line := range s.wrap(strings.Join(counts, ", "), s.Width) {
			s.raw(line)
		}
	}
	s.say(plain, "", scopeLine(r))
}

func (s *screen) changed(title string, entries []api.Access) {
	const folded = 15
	if len(entries) == 0 {
		return
	}
	s.blank()
	s.say(bold, "", title)
	entries, shared := s.foldRoutes(unexpectedFirst(entries))
	shown := entries
	if !s.All && !s.wide {
		shown = entries[:min(len(entries), folded)]
	}
	s.entries(gutter, shown, true, true)
	s.more(len(entries) - len(shown))
	for _, route := range shared {
		s.sharedRoute(gutter, route)
	}
}

func (s *screen) more(hidden int) {
	if hidden > 0 {
		s.say(faint, gutter, fmt.Sprintf("… and %d more (--all shows them)", hidden))
	}
}

func bracketed(word string) string {
	if word == "" {
		return ""
	}
	return "[" + word + "]"
}

// flat writes one row for each finding.
func (s *screen) flat(r *api.Report) {
	var rows [][]cell
	for _, f := range r.Findings {
		message := f.Message
		if len(f.Path) > 0 {
			message = findingText(f)
		}
		rows = append(rows, []cell{
			graded(f.Severity), text(f.Rule), text(string(f.Status)),
			text(joined(" ", objectText(f.Object), f.Field, f.Location.String(), bracketed(f.Target))), text(message + " Fix: " + f.Fix),
		})
	}
	if len(rows) > 0 {
		s.blank()
		s.table("", []string{"SEVERITY", "RULE", "STATUS", "WHERE", "WHAT"}, rows)
	}
}
