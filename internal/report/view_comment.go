package report

import (
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
)

// comment is a gate's report for a pull request. It is about the change alone: all that the base has too is one line.
func (v *view) comment(r *api.Report) render.Page {
	var failing, milder []section
	for _, s := range outline(r, api.New, false) {
		if r.Blocks(s.lead()) {
			failing = append(failing, s)
		} else {
			milder = append(milder, s)
		}
	}
	blocks := render.Blocks{v.verdict(r)}
	if len(failing) > 0 {
		blocks.Add(titled("What fails", say(howToAccept(r)), v.listed(r, failing)))
	}
	blocks.Add(
		v.changedGaps(r),
		v.changedAccess("Who gains what", r.Gained),
		titled("New findings that do not fail the gate", v.listed(r, milder)),
		v.changedAccess("Who loses what"+asSeen(r), r.Lost),
		titled("Resolved"+asSeen(r), v.listed(r, outline(r, api.Resolved, false))),
	)
	// A change that is judged by its own settings may have excepted itself.
	showExcepted := v.All || len(r.ConfigChanges) > 0 && !r.ConfigFromBase
	if showExcepted {
		blocks.Add(titled("Excepted", v.listed(r, outline(r, api.Excepted, false))), exceptionList(r))
	}
	noted := &api.Report{Header: r.Header}
	if v.All {
		blocks.Add(v.expectedList(r), titled("Existing findings", v.tally(r, inOrder(r, api.Existing))))
	} else {
		noted.Notes = newNotes(r)
		left := render.Advice(english.List(leftOutOfGate(r, showExcepted))).Between("Left out: ", ".")
		if len(left) > 0 {
			blocks.Add(render.Paragraph{Text: append(left, render.Advice(" `--all` lists them.")...)})
		}
	}
	blocks.Add(say(gapAdvice(r)), v.notes(noted))
	return render.Page{Blocks: blocks}
}

// changedGaps lists the gaps that the change brings or touches, and with --all the others too.
func (v *view) changedGaps(r *api.Report) render.Block {
	var changed api.Report
	for _, g := range r.Gaps {
		if g.Status != api.Existing && g.Status != api.Excepted {
			changed.AddGaps(g)
		}
	}
	lines := gapLines(&changed, false)
	if v.All {
		lines = gapLines(r, true)
	}
	return titled("Not seen", v.gapItems(r, lines), howToAcceptGaps(r))
}

func howToAccept(r *api.Report) string {
	if r.ConfigFromBase {
		return "Fix each cause, or add its exception to the settings. The base's settings are used, so merge an exception first and rebase on it."
	}
	return "Fix each cause, or add its exception to the settings."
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
