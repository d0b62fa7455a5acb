package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// review is a document and not a comment, so it is never cut.
func (v *view) review(r *api.Review) render.Page {
	var shown, folded []reviewRow
	for _, row := range reviewRows(r) {
		if row.Builtin && !v.Builtin || row.Addon != "" && !v.Addons {
			folded = append(folded, row)
		} else {
			shown = append(shown, row)
		}
	}
	parts := reviewParts(r, shown)
	var summary render.Blocks
	for _, line := range reviewSummary(r, shown, folded) {
		summary.Add(unmarked(say(line).Hanging()))
	}
	head := render.Blocks{title("Access review of Kubernetes Secrets"), reviewFacts(r), titled(v.caption("Summary"), summary)}
	body := render.Blocks{v.reviewChanges(r)}
	for i, part := range parts {
		body.Add(v.reviewPart(part, partAnchor(i)))
	}
	body.Add(v.foldedReview(foldReaders(&r.Header, folded)))
	if v.screen {
		return v.frame(r, head, body)
	}
	// Whoever signs a part must have seen every gap and note first.
	if len(r.Gaps) > 0 {
		head.Add(render.Section{
			Heading: render.Say(render.Warning, "Not seen"),
			Body:    render.Blocks{say("There may be more readers than this review lists."), adviceItems(gapLines(r, true))},
		})
	}
	head.Add(overviewTable(parts), titled("Notes", adviceItems(lists.Strings(r.Notes))))
	if v.paper {
		head.Add(titled("How to read this", reviewKey))
	}
	name := "Access review: " + r.Source + ", " + r.Time.Format(time.DateOnly)
	return render.Page{Blocks: render.Blocks{head, body}, Name: name, Standalone: true, Whole: true}
}

var reviewKey = render.Facts{
	{Name: "Subject", Value: "A user, a group, or a ServiceAccount (sa:NAMESPACE/NAME). A group's access is that of each of its members."},
	{Name: "Secrets", Value: "NAMESPACE/NAME, where * stands for all. This is what can be read, and not what was read."},
	{Name: "Level", Value: "Direct: one request returns the value. Indirect: a chain of requests does. Conditional: it needs something that the input does not show."},
	{Name: "Expected", Value: "Whether the audit's settings say that this access is meant, in all the namespaces under review that it reaches, and their reason."},
	{Name: "How", Value: "The shortest chain, and the binding and role that it starts with. There may be others."},
}

func partAnchor(index int) string { return fmt.Sprint("part-", index) }

func overviewTable(parts []*reviewPart) render.Table {
	table := render.Table{Header: []string{"Part", "Namespaces", "Entries", "Not expected"}, Class: "overview"}
	for i, part := range parts {
		name, namespaces := cell(part.title), "all"
		name.Link = partAnchor(i)
		if len(part.namespaces) > 0 {
			namespaces = strconv.Itoa(len(part.namespaces))
		}
		table.Add(name, cell(namespaces), cell(strconv.Itoa(len(part.rows))), verdictCell(strconv.Itoa(part.unexpected), part.unexpected > 0))
	}
	return table
}

func (v *view) reviewChanges(r *api.Review) render.Block {
	if r.Base == "" {
		return nil
	}
	var lines render.Blocks
	for _, line := range reviewChangeLines(r) {
		lines.Add(unmarked(say(line)))
	}
	rows := append(changedRows(r.Gained, gained), changedRows(r.Lost, lost)...)
	return titled("Changes since the baseline", lines, v.reviewTable(rows))
}

func (v *view) reviewPart(part *reviewPart, anchor string) render.Section {
	table := v.reviewTable(part.rows)
	table.Decide = true
	namespaces := render.Names(part.namespaces, len(part.namespaces)).Between("Namespaces: ", ".")
	heading, remark := part.title, render.Join(" ", namespaces, render.Words(part.remark))
	if v.screen {
		heading = joined(" ", heading, parenthesized(strings.Join(part.namespaces, ", ")))
		remark = render.Words(part.remark)
		if len(part.rows) > 0 && len(part.namespaces) > 0 {
			remark = nil // The cluster-wide readers' own remark has said it.
		}
	}
	return render.Section{
		Heading: render.Paragraph{Text: render.Words(heading), Style: render.Bold, Hang: 4},
		Body:    render.Blocks{render.Paragraph{Text: remark, Style: render.Faint}, table},
		Signed:  true,
		Anchor:  anchor,
	}
}

// reviewTable names a group's members on its first row.
func (v *view) reviewTable(rows []reviewRow) render.Table {
	table := render.Table{Header: []string{"Subject", "Secrets", "Level", "Expected", "How"}, Class: "entries"}
	named := map[string]bool{}
	for _, row := range rows {
		subject := row.Subject.String()
		var members, grant render.Text
		if !named[subject] {
			members = v.aside("Members: ", render.Names(row.Members, len(row.Members)))
		}
		named[subject] = true
		if v.wide || !v.screen {
			text, _ := firstGrant(row.Path)
			grant = v.aside("", render.Words(text))
		}
		table.Add(
			render.NewCell(render.Name(subject), members),
			render.NewCell(render.Join(" ", render.Name(secretsText(row.Access)), render.Strong(parenthesized(row.change)))),
			gradeCell(row.Level),
			verdictCell(row.verdict(), row.unexpected()),
			render.NewCell(render.Words(chainText(row.Path)), grant),
		)
	}
	return table
}

// aside is a cell's detail. Paper has small print for it, and so room for a label.
func (v *view) aside(label string, text render.Text) render.Text {
	if v.paper {
		return text.Between(label, "")
	}
	return text.Between("(", ")")
}

func verdictCell(verdict string, unexpected bool) render.Cell {
	if unexpected {
		return render.Cell{Lines: []render.Text{render.Strong(verdict)}, Style: render.Bad}
	}
	return cell(verdict)
}

func (v *view) foldedReview(folded []foldedReaders) render.Block {
	if len(folded) == 0 {
		return nil
	}
	table := render.Table{Header: []string{"Of", "Subjects", "Secrets", "Expected"}, Class: "folded"}
	for _, f := range folded {
		subjects := render.NewCell(render.Names(f.subjects, len(f.subjects)))
		if v.wide {
			subjects = cell(f.subjects...)
		} else if v.screen {
			subjects = cell(english.Some(f.subjects, 1))
		}
		secrets := lists.Map(f.secrets, render.Name)
		table.Add(cell(f.title), subjects, render.NewCell(render.Join(", ", secrets...)), verdictCell(f.verdict, f.unexpected))
	}
	remark := faint("These have no more than a stock install gives them. The CSV and JSON have each entry with its chain, " +
		"and --addons and --builtin list them with the others.")
	section := titled("Add-ons and Kubernetes itself", remark, table)
	section.Signed = true
	return section
}
