package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// findings shows the outline of each status. A screen has the entries of a rule under one heading, and folds them.
// Any other page lists them all, each with its rule and its fix.
func (v *view) findings(r *api.Report) render.Block {
	if v.wide {
		return apart(findingsTable(r))
	}
	var blocks render.Blocks
	for _, status := range statuses {
		sections := outline(r, status, !v.Addons && status == api.New)
		if len(sections) == 0 {
			continue
		}
		heading := v.caption("Findings")
		if compares(r) || status != api.New {
			heading = english.Capital(string(status)) + " findings"
		}
		switch {
		case v.screen:
			blocks.Add(apart(render.Say(render.Bold, heading)), v.byRule(r, sections))
		case status == api.Existing:
			blocks.Add(titled(heading, v.tally(r, inOrder(r, status))))
		case status == api.Resolved:
			blocks.Add(titled(heading+asSeen(r), v.listed(r, sections)))
		default:
			blocks.Add(titled(heading, v.listed(r, sections)))
		}
	}
	if v.Addons && v.screen {
		blocks.Add(chartValues(r))
	}
	return blocks
}

// findingsTable has one row for each finding.
func findingsTable(r *api.Report) render.Table {
	table := render.Table{Header: []string{"Severity", "Rule", "Status", "Where", "What"}}
	for _, f := range r.Findings {
		message := f.Message
		if len(f.Path) > 0 {
			message = findingText(f)
		}
		place := joined(" ", objectText(f.Object), f.Field, f.Location.String(), bracketed(f.Target))
		table.Add(gradeCell(f.Severity), nameCell(f.Rule), cell(string(f.Status)), cell(place), cell(message+" Fix: "+f.Fix))
	}
	return table
}

func (v *view) byRule(r *api.Report, sections []section) render.Block {
	var blocks render.Blocks
	var minor []*api.Finding
	for i := range sections {
		s := &sections[i]
		f := s.lead()
		// What matters least takes a line for each rule, unless it is the news or all there is.
		detailed := f.Status == api.New && (f.Severity.AtLeast(api.Medium) || compares(r) || r.Blocks(f) || len(sections) <= 2)
		switch {
		case s.folded:
			blocks.Add(severitySection(f.Severity, s.foldedHeading(), s.foldedLines(r), faint(s.foldedHint(r))))
		case v.All || v.Addons && s.stock || detailed || f.Status == api.Resolved:
			blocks.Add(v.ruleSection(r, s))
		default:
			minor = append(minor, s.findings()...)
		}
	}
	if len(minor) > 0 {
		blocks.Add(apart(v.tally(r, minor), faint("--all shows each of these.")))
	}
	return blocks
}

func severitySection(severity api.Severity, heading string, body ...render.Block) render.Section {
	s := titled(heading, body...)
	s.Heading = s.Heading.Hanging()
	s.Heading.Label = render.Styled(styleOf(severity), strings.ToUpper(string(severity))).Between("", " ")
	return s
}

func (v *view) ruleSection(r *api.Report, s *section) render.Block {
	first := s.lead()
	shown := s.entries
	limit := 3
	if first.Severity.AtLeast(api.High) {
		limit = 5
	}
	if isOpen := v.All || v.Addons && s.stock; !isOpen && len(shown) > limit+1 {
		shown = shown[:limit]
	}
	ownFixes := slices.ContainsFunc(shown, func(e entry) bool {
		return fixWithoutSubject(e.lead()) != fixWithoutSubject(first) || v.All && e.lead().Fix != first.Fix
	})
	var body render.Blocks
	for _, e := range shown {
		item := v.entry(r, e)
		if ownFixes {
			item.Body.Add(fixLine(e.lead()))
		}
		body.Add(item)
	}
	var hidden []*api.Finding
	for _, e := range s.entries[len(shown):] {
		hidden = append(hidden, e.distinct()...)
	}
	body.Add(andMore(len(hidden), joined(": ", allShowsThem, english.Some(subjectsOf(hidden), mostSubjects))).Hanging())
	if !ownFixes {
		body.Add(fixLine(first))
	}
	ofRule := slices.DeleteFunc(s.findings(), func(f *api.Finding) bool { return f.Rule != first.Rule })
	heading := fmt.Sprintf("%s (%d): %s", first.Rule, len(ofRule), ruleOf(r, first.Rule).Title)
	if s.stock {
		heading += " (add-ons' own ServiceAccounts)"
	}
	return severitySection(first.Severity, heading, body)
}

// fixWithoutSubject is a fix without its subject's name. Where fixes differ only by that, one example is enough.
func fixWithoutSubject(f *api.Finding) string {
	if !f.IsAccess() {
		return f.Fix
	}
	return strings.ReplaceAll(f.Fix, f.Subject.String(), "")
}

func fixLine(f *api.Finding) render.Block {
	if f.Status == api.Resolved {
		return nil
	}
	return advice(render.Faint, f.Fix).Labelled("Fix: ")
}

// listed has an item for each entry, which can be read without a heading.
func (v *view) listed(r *api.Report, sections []section) render.Blocks {
	var items render.Blocks
	for _, s := range sections {
		for _, e := range s.entries {
			lead := e.lead()
			severity := render.Strong(string(lead.Severity))
			if s.folded {
				items.Add(render.Item{
					Line: render.Paragraph{Text: severity.Between("", " "+s.foldedHeading())},
					Body: render.Blocks{s.foldedLines(r), narrowLines(r, e)},
				})
				continue
			}
			item := v.entry(r, e)
			item.Line.Label = render.Join(" ", severity, render.Name(lead.Rule)).Between("", ": ")
			if lead.Status == api.New {
				item.Body.Add(fixLine(lead), narrowLines(r, e[:1]))
			}
			if r.IsGate() && r.Blocks(lead) {
				item.Body.Add(toPaste(r, e))
			}
			items.Add(item)
		}
	}
	return items
}

// entry shows one cause: where to edit, the finding that stands for it, and the others that the same edit clears.
func (v *view) entry(r *api.Report, e entry) render.Item {
	lead := e.lead()
	place := e.place().text()
	if lead.Addon != "" {
		place = place.Between("", "  (part of "+addonOf(&r.Header, lead.Addon).Title+")")
	}
	item := render.Item{Line: render.Paragraph{Text: place}, Body: v.finding(lead)}
	if lead.Status != api.Resolved {
		item.Body.Add(openedBy(lead.Path))
	}
	showsEach := v.All && v.screen || e.hasExceptions()
	if !showsEach {
		for _, others := range e.sharers() {
			item.Body.Add(render.Paragraph{Text: others.text(v.mostSubjects())}.Hanging())
		}
		return item
	}
	for _, f := range e.distinct()[1:] {
		line := render.Paragraph{Text: e.placeOf(f).text().Between(fmt.Sprintf("Same cause (%s, %s): ", f.Severity, f.Rule), "")}
		if v.screen {
			line = line.Labelled("+ ")
		}
		other := unmarked(line, v.finding(f))
		if f.Rule != lead.Rule && f.Fix != lead.Fix {
			other.Body.Add(fixLine(f))
		}
		item.Body.Add(other)
	}
	return item
}

func (v *view) mostSubjects() int {
	if v.screen {
		return mostSubjects
	}
	return mostOnPage
}

func (v *view) finding(f *api.Finding) render.Blocks {
	if f.Status == api.Resolved {
		if v.screen && !f.IsAccess() {
			return nil
		}
		return render.Blocks{say("Was: " + f.Message)}
	}
	lines := render.Blocks{say(f.Message), render.Say(render.Accent, chainText(f.Path)).Labelled(v.caption("How: "))}
	if f.Exception != nil {
		lines.Add(render.Say(render.Warning, "Exception: "+exceptionText(f.Exception)))
	}
	return lines
}

func openedBy(path []api.Step) render.Blocks {
	return lists.Map(settingsOf(path), func(setting string) render.Block { return advice(render.Plain, "Opened by: "+setting).Hanging() })
}

// tally has a row for each rule and severity.
func (v *view) tally(r *api.Report, findings []*api.Finding) render.Table {
	var table render.Table
	if !v.screen {
		table.Header = []string{"Severity", "Rule", "Count", "What"}
	}
	for _, run := range runs(findings) {
		f := run[0]
		table.Add(gradeCell(f.Severity), nameCell(f.Rule), cell(strconv.Itoa(len(run))), cell(ruleOf(r, f.Rule).Title))
	}
	return table
}
