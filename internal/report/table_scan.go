package report

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/result"
)

func (s *screen) report(r *result.Report) {
	if line := configLine(r); line != "" {
		s.say(yellow, "", line)
		s.blank()
	}
	s.summary(r)
	s.gaps(r)
	if advice := gapAdvice(r); advice != "" {
		s.say(yellow, "", advice)
	}
	s.changed("Gained access", r.Gained)
	if s.wide {
		s.flat(r)
	} else {
		s.folded(r)
	}
	s.changed("Lost access", r.Lost)
	if len(r.Exceptions) > 0 {
		s.blank()
		s.say(bold, "", "Exceptions")
	}
	for i := range r.Exceptions {
		e, st := &r.Exceptions[i], yellow
		if e.State == result.Applied {
			st = plain
		}
		s.say(st, "  - ", exceptionText(e))
	}
	if n := r.Summary.ConditionalReaders; n > 0 {
		s.blank()
		s.say(faint, "", "Conditional routes could give more to "+count(n, "subject")+": `"+s.command("who-can", "-A", "--conditional")+"` lists them.")
	}
	s.notes(&r.Header)
}

func (s *screen) summary(r *result.Report) {
	s.say(styles[string(r.Verdict)], "", headlineWithSource(r))
	var counts []string
	for i, n := range severityCounts(&r.Summary) {
		if severity := string(result.Severities[i]); n > 0 {
			counts = append(counts, s.paint(styles[severity], fmt.Sprint(n, " ", severity)))
		}
	}
	if r.Summary.Excepted > 0 {
		counts = append(counts, fmt.Sprint(r.Summary.Excepted, " excepted"))
	}
	if compares(r) {
		s.say(plain, "", changeLine(r))
	} else if len(counts) > 0 {
		for _, line := range wrap(strings.Join(counts, ", "), s.Width) {
			s.raw(line)
		}
	}
	s.say(plain, "", scopeLine(r))
}

func (s *screen) changed(title string, entries []result.Access) {
	const folded = 15
	if len(entries) == 0 {
		return
	}
	s.blank()
	s.say(bold, "", title)
	shown := entries
	if !s.All && !s.wide {
		shown = entries[:min(len(entries), folded)]
	}
	s.entries(gutter, shown, true, true)
	s.more(len(entries) - len(shown))
}

func (s *screen) more(hidden int) {
	if hidden > 0 {
		s.say(faint, gutter, fmt.Sprintf("… and %d more (--all shows them)", hidden))
	}
}

func (s *screen) folded(r *result.Report) {
	for _, status := range []result.Status{result.New, result.Existing, result.Excepted, result.Resolved} {
		all := runs(r.Findings, withStatus(status))
		if len(all) > 0 && (compares(r) || status != result.New) {
			s.blank()
			s.say(bold, "", strings.ToUpper(string(status[:1]))+string(status[1:])+" findings")
		}
		var minor [][]cell
		for _, run := range all {
			f := run[0]
			// What matters least takes a line for each rule, unless it is the news or all there is.
			detailed := status == result.New && (f.Severity.AtLeast(result.Medium) || compares(r) || r.Blocks(f) || len(all) <= 2)
			if s.All || detailed || status == result.Resolved {
				s.run(r, run)
			} else {
				minor = append(minor, []cell{graded(f.Severity), text(f.Rule), text(fmt.Sprint(len(run))), text(ruleOf(r, f.Rule).Title)})
			}
		}
		if len(minor) > 0 {
			s.blank()
			s.table("", nil, minor)
			s.say(faint, "", "--all shows each of these.")
		}
	}
}

// run writes the findings of one rule under its title.
func (s *screen) run(r *result.Report, run []*result.Finding) {
	first, shown := run[0], run
	if limit := map[bool]int{true: 5, false: 3}[first.Severity.AtLeast(result.High)]; !s.All && len(run) > limit+1 {
		shown = run[:limit]
	}
	// The advice on access differs only by the subject's name, so one example is enough.
	ownFixes := (s.All || !first.IsAccess()) && slices.ContainsFunc(shown, func(f *result.Finding) bool { return f.Fix != first.Fix })
	s.blank()
	severity := strings.ToUpper(string(first.Severity))
	s.hang(bold, s.paint(styles[string(first.Severity)], severity)+" ", gutter, fmt.Sprintf("%s (%d): %s", first.Rule, len(run), ruleOf(r, first.Rule).Title))
	for _, f := range shown {
		s.hang(plain, "  - ", "    ", joined("  ", joined(" ", objectText(f.Object), f.Field), f.Location.String(), bracketed(f.Target)))
		if f.Status == result.Resolved {
			if f.IsAccess() {
				s.say(plain, "    ", "Was: "+f.Message)
			}
			continue
		}
		s.say(plain, "    ", f.Message)
		if len(f.Path) > 0 {
			s.say(cyan, "    ", chainText(f.Path))
		}
		if f.Exception != nil {
			s.say(yellow, "    ", "Exception: "+exceptionText(f.Exception))
		}
		if ownFixes {
			s.say(faint, "    Fix: ", f.Fix)
		}
	}
	s.more(len(run) - len(shown))
	if first.Status != result.Resolved && !ownFixes {
		s.say(faint, "  Fix: ", first.Fix)
	}
}

func bracketed(word string) string {
	if word == "" {
		return ""
	}
	return "[" + word + "]"
}

// flat writes one row for each finding.
func (s *screen) flat(r *result.Report) {
	var rows [][]cell
	for i := range r.Findings {
		f := &r.Findings[i]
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
