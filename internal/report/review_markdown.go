package report

import (
	"strconv"
	"strings"

	"secret-audit/internal/api"
)

// review is a document and not a comment, so it keeps to no limit.
func (p *page) review(r *api.Review, options *Options) {
	l := layOutReview(r, options)
	p.line("# ", reviewTitle, "\n")
	for _, fact := range l.Facts {
		p.line("- **", fact.Name, ":** ", prose(fact.Value))
	}
	p.bullets("Summary", l.Summary, prose)
	p.head("Part", "Entries", "Not expected")
	for _, part := range l.Parts {
		p.cells(prose(part.Title), strconv.Itoa(len(part.Rows)), strconv.Itoa(part.Unexpected))
	}
	p.bullets("Not seen", gapLines(r, true), advice)
	p.bullets("Notes", api.NoteTexts(r.Notes), advice)
	p.bullets("Changes since the baseline", l.ChangeLines, prose)
	p.reviewRows(l.Changes)
	for _, part := range l.Parts {
		p.line("\n## ", prose(part.Title), "\n")
		if len(part.Namespaces) > 0 {
			p.line("Namespaces: ", allCodes(part.Namespaces), ".")
		}
		p.line(part.Remark)
		p.reviewRows(part.Rows)
	}
	if len(l.Folded) == 0 {
		return
	}
	p.line("\n## ", foldedTitle, "\n\n", foldedRemark)
	p.head("Of", "Subjects", "Secrets", "Expected")
	for _, f := range l.Folded {
		p.cells(prose(f.Title), allCodes(f.Subjects), allCodes(f.Secrets), verdictMarkdown(f.Verdict, f.Unexpected))
	}
}

func allCodes(names []string) string { return codes(names, len(names)) }

func (p *page) cells(cells ...string) { p.line("| ", strings.Join(cells, " | "), " |") }

func (p *page) head(names ...string) {
	p.line()
	p.cells(names...)
	p.line(strings.Repeat("|---", len(names)), "|")
}

func (p *page) bullets(title string, lines []string, escape func(string) string) {
	if len(lines) > 0 {
		p.line("\n## ", title, "\n")
	}
	for _, line := range lines {
		p.line("- ", escape(line))
	}
}

func (p *page) reviewRows(rows []reviewRow) {
	if len(rows) > 0 {
		p.head("Subject", "Secrets", "Level", "Expected", "How", "Granted by")
	}
	for _, row := range rows {
		p.cells(
			joined(" ", code(row.Subject.String()), parenthesised(allCodes(row.People))),
			joined(" ", code(secretsText(row.Access)), parenthesised(row.Change)),
			string(row.Level), verdictMarkdown(row.Verdict(), row.Unexpected()), prose(chainText(row.Path)), prose(row.Grant()),
		)
	}
}

func verdictMarkdown(verdict string, unexpected bool) string {
	if unexpected {
		return "**" + verdict + "**"
	}
	return prose(verdict)
}
