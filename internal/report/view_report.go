package report

import (
	"fmt"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

func (v *view) report(r *api.Report) render.Page {
	if r.IsGate() && !v.screen {
		return v.comment(r)
	}
	unseen := render.Blocks{v.gaps(r), howToAcceptGaps(r), render.Say(render.Warning, gapAdvice(r))}
	changes := render.Blocks{
		v.fleetTable("More access than in the other clusters", differenceTable(r), 8),
		v.fleetTable("In one cluster, and in none of its siblings", outlierTable(r), 8),
		v.otherChanges(r),
		v.changedAccess("Gained access", r.Gained),
		v.fleetTable("Clusters, worst first", clusterTable(r), 15),
		v.fleetTable("People and groups, widest first", peopleTable(r), 8),
	}
	blocks := render.Blocks{v.verdict(r), unseen, changes}
	if !v.screen {
		// A page has a line for every gap, which would push the news out of sight.
		blocks = render.Blocks{v.verdict(r), changes, unseen}
	}
	blocks.Add(v.findings(r), v.changedAccess("Lost access"+asSeen(r), r.Lost), exceptionList(r), v.expectedList(r))
	if n := r.Summary.ConditionalReaders; n > 0 && !r.IsFleet() {
		command := v.Command("who-can", "-A", "--conditional")
		blocks.Add(apart(advice(render.Faint, "Conditional routes could give more to "+english.Count(n, "subject")+": `"+command+"` lists them.")))
	}
	blocks.Add(v.notes(r))
	return render.Page{Blocks: blocks}
}

func (v *view) verdict(r *api.Report) render.Block {
	editedSettings := render.Section{
		Heading: render.Say(render.Warning, configLine(r)),
		Body:    render.Bullets(render.Warning, expectedChanges(r)...),
		Alert:   true,
	}
	if !v.screen {
		// The title is how a comment, or an earlier file, is recognised.
		scope := render.Name(r.Source).Between("Audited ", ": "+joined(" ", scopeLine(r), changeLine(r)))
		return render.Blocks{title("Secret audit. " + headline(r)), editedSettings, render.Paragraph{Text: scope}}
	}
	counts := say(changeLine(r))
	if !compares(r) {
		counts.Text = countsBySeverity(&r.Summary)
	}
	return render.Blocks{editedSettings, apart(render.Say(styleOf(r.Verdict), headlineWithSource(r)), counts, say(scopeLine(r)))}
}

func countsBySeverity(s *api.Summary) render.Text {
	var counts []render.Text
	for i, n := range severityCounts(s) {
		if severity := api.Severities[i]; n > 0 {
			counts = append(counts, render.Styled(styleOf(severity), fmt.Sprint(n, " ", severity)))
		}
	}
	if s.Excepted > 0 {
		counts = append(counts, render.Words(fmt.Sprint(s.Excepted, " excepted")))
	}
	return render.Join(", ", counts...)
}

func (v *view) changedAccess(heading string, entries []api.Access) render.Block {
	const most = 15
	entries, shared := v.foldRoutes(unexpectedFirst(entries))
	shown := v.shown(len(entries), most)
	table := render.Blocks{v.accessTable(entries[:shown]), andMore(len(entries)-shown, allShowsThem)}
	return titled(heading, v.prominent(render.Blocks(lists.Map(shared, v.sharedRoute)), table))
}

func exceptionList(r *api.Report) render.Block {
	var items render.Blocks
	for i := range r.Exceptions {
		e, style := &r.Exceptions[i], render.Warning
		if e.State == api.Applied || e.State == api.Unchecked {
			style = render.Plain
		}
		items.Add(render.Bullets(style, exceptionText(e)))
	}
	return titled("Exceptions", items)
}

func (v *view) expectedList(r *api.Report) render.Block {
	return titled("Entries of expected", render.Bullets(render.Plain, idleExpectations(r, v.All)...))
}
