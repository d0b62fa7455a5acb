package report

import (
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

func (s *screen) review(r *api.Review) {
	l := layOutReview(r, &s.Options)
	s.say(bold, "", reviewTitle)
	var facts [][]cell
	for _, fact := range l.Facts {
		facts = append(facts, []cell{text(fact.Name), text(fact.Value)})
	}
	s.table(gutter, nil, facts)
	s.blank()
	for _, line := range l.Summary {
		s.hang(plain, "", gutter, line)
	}
	if r.Base != "" {
		s.reviewHeading("Changes since the baseline")
		for _, line := range l.ChangeLines {
			s.say(plain, gutter, line)
		}
		s.reviewRows(l.Changes)
	}
	for _, part := range l.Parts {
		s.reviewHeading(joined(" ", part.Title, parenthesised(strings.Join(part.Namespaces, ", "))))
		if len(part.Rows) == 0 || len(part.Namespaces) == 0 {
			s.say(faint, gutter, part.Remark)
		}
		s.reviewRows(part.Rows)
	}
	if len(l.Folded) == 0 {
		return
	}
	s.reviewHeading(foldedTitle)
	s.say(faint, gutter, foldedRemark)
	var rows [][]cell
	for _, f := range l.Folded {
		who := text(english.Some(f.Subjects, 1))
		if s.wide {
			who = text(f.Subjects...)
		}
		rows = append(rows, []cell{text(f.Title), who, text(strings.Join(f.Secrets, ", ")), text(f.Verdict)})
	}
	s.table(gutter, []string{"OF", "SUBJECTS", "SECRETS", "EXPECTED"}, rows)
}

func parenthesised(words string) string {
	if words == "" {
		return ""
	}
	return "(" + words + ")"
}

func (s *screen) reviewHeading(title string) {
	s.blank()
	s.hang(bold, "", gutter+gutter, title)
}

func (s *screen) reviewRows(rows []reviewRow) {
	cells := make([][]cell, len(rows))
	for i, row := range rows {
		verdict := text(row.Verdict())
		if row.Unexpected() {
			verdict.style = red
		}
		how := text(chainText(row.Path))
		if s.wide {
			how = text(chainText(row.Path), parenthesised(row.Grant()))
		}
		cells[i] = []cell{
			text(row.Subject.String(), parenthesised(english.List(row.People))),
			text(joined(" ", secretsText(row.Access), parenthesised(row.Change))),
			graded(row.Level), verdict, how,
		}
	}
	s.table(gutter, []string{"SUBJECT", "SECRETS", "LEVEL", "EXPECTED", "HOW"}, cells)
}
