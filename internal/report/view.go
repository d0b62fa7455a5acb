package report

import (
	"fmt"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// medium is what a view must know of where its page is read. How a block looks there is for the renderer alone.
type medium struct {
	// screen is a terminal, whose reader can ask again with another flag. Long lists are folded there.
	// Any other page is read by itself, so it says what it is about and lists what it has.
	screen bool
	// wide asks a screen for every row and column.
	wide bool
	// paper is a page that is printed and signed.
	paper bool
}

// view turns documents into pages for people. The view of each document is in a file view_NAME.go.
type view struct {
	Options
	medium
}

func (v *view) gathered(doc api.Document) api.Document {
	return gathered(doc, api.Fold{Builtin: !v.Builtin, Addons: !v.Addons, Long: !v.listsAll()})
}

func (v *view) page(doc api.Document) render.Page {
	switch d := doc.(type) {
	case *api.Report:
		return v.report(d)
	case *api.AccessList:
		return v.accessList(d)
	case *api.Review:
		return v.review(d)
	case *api.Explanation:
		return v.explanation(d)
	case *api.Verification:
		return v.verification(d)
	case *api.Plan:
		return v.plan(d)
	case *api.Guard:
		return v.guard(d)
	case *api.Draft:
		return v.draft(d)
	case *api.Impact:
		return v.impact(d)
	case *api.Activity:
		return v.activity(d)
	case *api.Catalogue:
		return v.catalogue(d)
	case *api.TestRun:
		return v.testRun(d)
	case *api.Saved:
		return v.frame(d, say("Saved "+english.Count(d.Objects, "object")+" of "+d.Source+" to "+d.File+", without values."))
	case *api.Version:
		return v.frame(d, say("kubectl secret-audit "+d.Version+" ("+d.GoVersion+", "+d.Platform+")"))
	}
	return v.frame(doc, nil)
}

// frame adds a document's gaps and notes to its answer.
func (v *view) frame(doc api.Document, head render.Block, body ...render.Block) render.Page {
	return render.Page{Blocks: render.Blocks{head, v.prominent(v.gaps(doc), render.Blocks(body)), v.notes(doc)}}
}

// prominent puts a block where the reader's eye falls: after the rest on a screen, and before it on any other page.
func (v *view) prominent(block, rest render.Block) render.Block {
	if v.screen {
		return render.Blocks{rest, block}
	}
	return render.Blocks{block, rest}
}

// listsAll reports whether every finding, entry and gap was asked for.
func (v *view) listsAll() bool { return v.All || v.wide }

// folds reports whether long lists are cut short.
func (v *view) folds() bool { return v.screen && !v.listsAll() }

// shown is how many items of a list are shown: all of them or, where long lists are folded, no more than most.
func (v *view) shown(items, most int) int {
	if v.folds() {
		return min(items, most)
	}
	return items
}

// caption gives words that a screen does without, since its colours and indents say as much.
func (v *view) caption(words string) string {
	if v.screen {
		return ""
	}
	return words
}

// leftOut tells of what a flag would add.
func (v *view) leftOut(words string) render.Paragraph {
	if v.screen {
		return faint(words).Labelled("+ ")
	}
	return faint(words).Labelled("Left out: ")
}

func (v *view) gaps(doc api.Document) render.Block {
	const most = 10
	if v.foldsGaps(doc) {
		return nil
	}
	lines := gapLines(doc, v.listsAll())
	shown := v.shown(len(lines), most)
	title := "Not seen, so the answer is incomplete (" + english.Count(len(doc.Head().Gaps), "gap") + "):"
	return render.Section{
		Heading: render.Say(render.Warning, title),
		Body:    render.Blocks{v.gapItems(doc, lines[:shown]), andMore(len(lines)-shown, allShowsThem)},
	}
}

// foldsGaps reports whether a document's gaps are all tolerated, and so take one line among its notes.
func (v *view) foldsGaps(doc api.Document) bool {
	gaps := doc.Head().Gaps
	return len(gaps) > 0 && v.folds() && !slices.ContainsFunc(gaps, func(g api.Gap) bool { return !g.Tolerated })
}

func (v *view) notes(doc api.Document) render.Block {
	var items render.Blocks
	if v.foldsGaps(doc) {
		items.Add(say(gapLines(doc, false)[0] + ".").Labelled("Not seen: "))
	}
	for _, note := range doc.Head().Notes {
		items.Add(unmarked(advice(render.Plain, note.String()).Labelled("Note: ")))
	}
	return titled(v.caption("Notes"), items)
}

var gradeStyles = map[string]render.Style{
	string(api.Critical): render.Critical, string(api.High): render.Bad, string(api.Medium): render.Warning,
	string(api.Low): render.Accent, string(api.Info): render.Faint,
	string(api.Direct): render.Bad, string(api.Indirect): render.Warning, string(api.Conditional): render.Accent,
	string(api.Fail): render.Bad, string(api.Incomplete): render.Warning, string(api.Pass): render.Good, "": render.Bold,
}

// styleOf gives the style of a severity, a level or a verdict.
func styleOf[T ~string](grade T) render.Style { return gradeStyles[string(grade)] }

func gradeCell[T ~string](grade T) render.Cell {
	return render.Cell{Lines: []render.Text{render.Words(string(grade))}, Style: styleOf(grade)}
}

func cell(lines ...string) render.Cell { return render.NewCell(lists.Map(lines, render.Words)...) }

func nameCell(name string) render.Cell { return render.NewCell(render.Name(name)) }

func say(words string) render.Paragraph   { return render.Say(render.Plain, words) }
func faint(words string) render.Paragraph { return render.Say(render.Faint, words) }

func title(words string) render.Title { return render.Title(render.Say(render.Bold, words)) }

// sayEach makes a paragraph of each line.
func sayEach(style render.Style, lines []string) render.Blocks {
	return lists.Map(lines, func(line string) render.Block { return render.Say(style, line) })
}

// advice is a paragraph in which commands stand between backticks.
func advice(style render.Style, words string) render.Paragraph {
	return render.Paragraph{Text: render.Advice(words), Style: style}
}

func adviceItems(lines []string) render.Blocks {
	return lists.Map(lines, func(line string) render.Block { return render.Item{Line: advice(render.Plain, line)} })
}

func unmarked(line render.Paragraph, body ...render.Block) render.Item {
	return render.Item{Marker: render.Unmarked, Line: line, Body: body}
}

func titled(heading string, body ...render.Block) render.Section {
	return render.Section{Heading: render.Say(render.Bold, heading), Body: body}
}

// apart sets some blocks off from those above.
func apart(body ...render.Block) render.Section { return render.Section{Body: body} }

const allShowsThem = " (--all shows them)"

// andMore counts the items that a list leaves out, if there are any, and says where they are.
func andMore(hidden int, where string) render.Paragraph {
	if hidden <= 0 {
		return render.Paragraph{}
	}
	return faint(fmt.Sprintf("… and %d more%s", hidden, where))
}
