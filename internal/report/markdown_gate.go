package report

import (
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// gate writes the comment on a pull request. It is about the change alone: all that the base has too is one line.
func (p *page) gate(r *api.Report, options *Options) {
	p.verdict(r)
	var failing, milder []section
	for _, s := range outline(r, api.New, false) {
		if r.Blocks(s.lead()) {
			failing = append(failing, s)
		} else {
			milder = append(milder, s)
		}
	}
	p.findings("### What fails\n\n"+howToAccept(r)+"\n", r, failing, markdownLimit/2)
	p.changedGaps(r, options.All)
	p.entries("### Who gains what\n\n", r.Gained, markdownLimit*3/4)
	p.findings("### New findings that do not fail the gate\n", r, milder, markdownLimit*4/5)
	p.improvements(r)
	// A change that is judged by its own settings may have excepted itself.
	showExcepted := options.All || len(r.ConfigChanges) > 0 && !r.ConfigFromBase
	if showExcepted {
		p.excepted(r)
	}
	if options.All {
		p.idleExpectations(r, true)
		p.existing(r)
	} else if left := leftOutOfGate(r, showExcepted); len(left) > 0 {
		p.line("\nLeft out: ", english.List(left), ". `--all` lists them.")
	}
	if line := gapAdvice(r); line != "" {
		p.line("\n", prose(line))
	}
}

func howToAccept(r *api.Report) string {
	if r.ConfigFromBase {
		return "Fix each cause, or add its exception to the settings. The base's settings are used, so merge an exception first and rebase on it."
	}
	return "Fix each cause, or add its exception to the settings."
}

// changedGaps lists the gaps that the change brings or touches, and with all the others too.
func (p *page) changedGaps(r *api.Report, all bool) {
	var changed api.Report
	var exceptions []api.Exception
	for _, g := range r.Gaps {
		if g.Status == api.Existing || g.Status == api.Excepted {
			continue
		}
		changed.AddGaps(g)
		if r.Counts(&g) {
			exceptions = append(exceptions, g.ExceptionFor())
		}
	}
	lines := gapLines(&changed, false)
	if all {
		lines = gapLines(r, true)
	}
	p.list("### Not seen\n", len(lines), markdownLimit*5/8, func(i int) string { return "- " + advice(lines[i]) })
	if len(exceptions) > 0 {
		p.line("\n", toPaste("To accept that unseen, merge this into the settings first and rebase on it:", exceptions, ""))
	}
}

// leftOutOfGate counts what a gate's comment does not list.
func leftOutOfGate(r *api.Report, showsExcepted bool) []string {
	var left []string
	add := func(n int, noun, remark string) {
		if n > 0 {
			left = append(left, english.Count(n, noun)+remark)
		}
	}
	gaps := map[api.Status]int{}
	for i := range r.Gaps {
		gaps[r.Gaps[i].Status]++
	}
	untouched := " that this change does not touch"
	if slices.ContainsFunc(r.Gaps, func(g api.Gap) bool { return g.Status == api.Existing && r.Counts(&g) }) {
		untouched += " (counted under `--gaps all`)"
	}
	add(gaps[api.Existing], "older gap", untouched)
	add(gaps[api.Excepted], "excepted gap", "")
	if i := slices.IndexFunc(r.Findings, func(f *api.Finding) bool { return f.Status == api.Existing }); i >= 0 {
		add(r.Summary.Existing, "existing finding", fmt.Sprintf(" (at worst %s)", r.Findings[i].Severity))
	}
	if !showsExcepted {
		states := map[api.ExceptionState]int{}
		for i := range r.Exceptions {
			states[r.Exceptions[i].State]++
		}
		add(r.Summary.Excepted, "excepted finding", "")
		add(states[api.Expired], "expired exception", "")
		add(states[api.Unused], "unused exception", "")
	}
	add(len(idleExpectations(r, false)), "unused or expired entry", " of expected")
	add(len(r.Notes)-len(newNotes(r)), "older note", "")
	return left
}

func newNotes(r *api.Report) []api.Note {
	return slices.DeleteFunc(slices.Clone(r.Notes), func(note api.Note) bool { return note.Existing })
}
