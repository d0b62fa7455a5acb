package report

import (
	"fmt"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

const (
	bullet = "  - "
	body   = "    "
)

// findings writes the outline of each status.
func (s *screen) findings(r *api.Report) {
	for _, status := range []api.Status{api.New, api.Existing, api.Excepted, api.Resolved} {
		sections := outline(r, status, !s.All && status == api.New)
		if len(sections) > 0 && (compares(r) || status != api.New) {
			s.blank()
			s.say(bold, "", english.Capital(string(status))+" findings")
		}
		var minor []*api.Finding
		for i := range sections {
			section := &sections[i]
			f := section.lead()
			// What matters least takes a line for each rule, unless it is the news or all there is.
			detailed := status == api.New && (f.Severity.AtLeast(api.Medium) || compares(r) || r.Blocks(f) || len(sections) <= 2)
			switch {
			case section.folded:
				s.stock(r, section.findings())
			case s.All || detailed || status == api.Resolved:
				s.section(r, section)
			default:
				minor = append(minor, section.findings()...)
			}
		}
		s.tally(r, minor)
	}
	if s.All {
		s.chartValues(r)
	}
}

func (s *screen) tally(r *api.Report, findings []*api.Finding) {
	var rows [][]cell
	for _, run := range runs(findings) {
		f := run[0]
		rows = append(rows, []cell{graded(f.Severity), text(f.Rule), text(fmt.Sprint(len(run))), text(ruleOf(r, f.Rule).Title)})
	}
	if len(rows) > 0 {
		s.blank()
		s.table("", nil, rows)
		s.say(faint, "", "--all shows each of these.")
	}
}

func (s *screen) heading(severity api.Severity, title string) {
	s.blank()
	s.hang(bold, s.paint(styles[string(severity)], strings.ToUpper(string(severity)))+" ", gutter, title)
}

// stock writes the one entry for all add-ons' own accounts.
func (s *screen) stock(r *api.Report, findings []*api.Finding) {
	s.heading(findings[0].Severity, fmt.Sprintf("%s (%d)", stockTitle, len(findings)))
	for _, line := range stockLines(r, findings) {
		s.say(plain, bullet, line)
	}
	if line := narrowLine(r, findings); line != "" {
		s.say(faint, gutter, line+" --all shows the values, and each ServiceAccount.")
	} else {
		s.say(faint, gutter, "--all shows each ServiceAccount.")
	}
}

func (s *screen) chartValues(r *api.Report) {
	var rows [][]cell
	for _, addon := range narrowable(addonsBehind(r, slices.Concat(inOrder(r, api.New), inOrder(r, api.Existing)))) {
		rows = append(rows, []cell{text(addon.Title), text(addon.Narrow)})
	}
	if len(rows) > 0 {
		s.blank()
		s.say(bold, "", "Chart values that would narrow the add-ons")
		s.table(gutter, nil, rows)
	}
}

// section writes the entries of one rule under its title.
func (s *screen) section(r *api.Report, section *section) {
	first := section.lead()
	shown := section.entries
	limit := 3
	if first.Severity.AtLeast(api.High) {
		limit = 5
	}
	if !s.All && len(shown) > limit+1 {
		shown = shown[:limit]
	}
	ofRule := slices.DeleteFunc(section.findings(), func(f *api.Finding) bool { return f.Rule != first.Rule })
	title := fmt.Sprintf("%s (%d): %s", first.Rule, len(ofRule), ruleOf(r, first.Rule).Title)
	if section.stock {
		title += " (add-ons' own ServiceAccounts)"
	}
	s.heading(first.Severity, title)
	ownFixes := slices.ContainsFunc(shown, func(e entry) bool { return adviceOf(e.lead()) != adviceOf(first) })
	ownFixes = ownFixes || s.All && slices.ContainsFunc(shown, func(e entry) bool { return e.lead().Fix != first.Fix })
	for _, e := range shown {
		s.entry(r, e)
		if ownFixes && first.Status != api.Resolved {
			s.say(faint, body+"Fix: ", e.lead().Fix)
		}
	}
	var hidden []*api.Finding
	for _, e := range section.entries[len(shown):] {
		hidden = append(hidden, e.distinct()...)
	}
	s.hidden(hidden)
	if !ownFixes && first.Status != api.Resolved {
		s.say(faint, gutter+"Fix: ", first.Fix)
	}
}

// adviceOf is a fix without its subject's name. Where fixes differ only by that, one example is enough.
func adviceOf(f *api.Finding) string {
	if !f.IsAccess() {
		return f.Fix
	}
	return strings.ReplaceAll(f.Fix, f.Subject.String(), "")
}

// hidden counts the findings that a section has no room for, and names their subjects.
func (s *screen) hidden(findings []*api.Finding) {
	subjects := subjectsOf(findings)
	if len(subjects) == 0 {
		s.more(len(findings))
		return
	}
	s.hang(faint, gutter, body, fmt.Sprintf("… and %d more (--all shows them): %s", len(findings), english.Some(subjects, mostSubjects)))
}

func (s *screen) entry(r *api.Report, e entry) {
	lead := e.lead()
	place := e.place().String()
	if lead.Addon != "" {
		place += "  (part of " + addonOf(&r.Header, lead.Addon).Title + ")"
	}
	s.say(plain, bullet, place)
	s.finding(body, lead)
	if lead.Status != api.Resolved {
		for _, setting := range settingsOf(lead.Path) {
			s.hang(plain, body, body+gutter, "Opened by: "+setting)
		}
	}
	if !s.All && !e.hasExceptions() {
		for _, others := range e.sharers() {
			s.hang(plain, body, body+gutter, others.text(mostSubjects))
		}
		return
	}
	for _, f := range e.distinct()[1:] {
		s.say(plain, body+"+ ", fmt.Sprintf("Same cause (%s, %s): %s", f.Severity, f.Rule, e.placeOf(f)))
		s.finding(body+gutter, f)
		if f.Rule != lead.Rule && f.Status != api.Resolved && f.Fix != lead.Fix {
			s.say(faint, body+gutter+"Fix: ", f.Fix)
		}
	}
}

func (s *screen) finding(indent string, f *api.Finding) {
	if f.Status == api.Resolved {
		if f.IsAccess() {
			s.say(plain, indent, "Was: "+f.Message)
		}
		return
	}
	s.say(plain, indent, f.Message)
	if len(f.Path) > 0 {
		s.say(cyan, indent, chainText(f.Path))
	}
	if f.Exception != nil {
		s.say(yellow, indent, "Exception: "+exceptionText(f.Exception))
	}
}
