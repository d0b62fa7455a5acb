package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

func written(t *testing.T, renderer func(io.Writer, Page) error, page Page) string {
	t.Helper()
	var out strings.Builder
	if err := renderer(&out, page); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func terminal(width int) func(io.Writer, Page) error {
	return Terminal{Width: width, Wrapper: NewWrapper([]string{"Domain Admins"})}.Write
}

func say(words string) Paragraph { return Say(Plain, words) }

func TestEachBlockInEachMedium(t *testing.T) {
	for name, c := range map[string]struct {
		block                    Block
		terminal, markdown, html string
	}{
		"a labelled paragraph": {
			Paragraph{Text: Advice("Ask the Domain Admins to run `a b`.")}.Labelled("Fix: "),
			"Fix: Ask the\n     Domain Admins to\n     run `a b`.\n",
			"Fix: Ask the Domain Admins to run `a b`.\n",
			"<p>Fix: Ask the Domain Admins to run <code>a b</code>.</p>\n",
		},
		"a checklist": {
			Section{Heading: say("Do:"), Body: Blocks{Item{Marker: Checkbox, Line: say("it"), Body: Blocks{Command{Line: "a command too long to fit"}}}}},
			"Do:\n  - it\n    a command too long to fit\n",
			"### Do\n\n- [ ] it\n  - `a command too long to fit`\n",
			"<section>\n<h2>Do:</h2>\n<ul>\n<li>it<pre>a command too long to fit</pre>\n</li>\n</ul>\n</section>\n",
		},
		"a tree": {
			Blocks{Item{Marker: Branch, Line: say("a"), Body: Blocks{say("why"), Item{Marker: Branch, Line: say("b")}}}, Item{Marker: Branch, Line: say("c")}, say("So.")},
			"├─ a\n│  │ why\n│  └─ b\n└─ c\nSo.\n",
			"- a\n  - why\n  - b\n- c\n\nSo.\n",
			"<ul>\n<li>a<p>why</p>\n<ul>\n<li>b</li>\n</ul>\n</li>\n<li>c</li>\n</ul>\n<p>So.</p>\n",
		},
		"a table": {
			Table{Header: []string{"Who", "How"}, Rows: [][]Cell{{NewCell(Name("運用"), Words("(ann)")), NewCell(Strong("so"))}}},
			"WHO    HOW\n運用   so\n(ann)\n",
			"| Who | How |\n|---|---|\n| `運用` (ann) | **so** |\n",
			"<table class=\"\">\n<thead><tr><th scope=\"col\">Who</th><th scope=\"col\">How</th></tr></thead>\n<tbody>\n" +
				"<tr><td data-label=\"Who\"><code>運用</code><div class=\"detail\">(ann)</div></td><td data-label=\"How\"><strong>so</strong></td></tr>\n</tbody>\n</table>\n",
		},
		"what is empty": {Blocks{nil, say(""), Section{Heading: say("None"), Body: Blocks{Table{}, Bullets(Plain)}}}, "", "", ""},
	} {
		page := Page{Blocks: Blocks{c.block}}
		if got := written(t, terminal(22), page); got != c.terminal {
			t.Errorf("%s in a terminal: got %q, want %q", name, got, c.terminal)
		}
		if got := written(t, Markdown, page); got != c.markdown {
			t.Errorf("%s in Markdown: got %q, want %q", name, got, c.markdown)
		}
		if got, err := HTMLFragment(c.block); err != nil || string(got) != c.html {
			t.Errorf("%s in HTML: got %q and %v, want %q", name, got, err, c.html)
		}
	}
}

func TestTextStaysTextInEveryBlock(t *testing.T) {
	const markup = "<img src=x>|[a](b)\x1b[31m\u202e\n# x"
	text := slices.Concat(Words(markup), Name(markup), Strong(markup), Advice("`"+markup+"`"))
	line := Paragraph{Label: text, Text: text}
	table := Table{Header: []string{"Name"}, Rows: [][]Cell{{NewCell(text, text)}}}
	page := Page{Name: markup, Blocks: Blocks{
		Title(line), line, table, Facts{{markup, markup}}, Command{Line: markup},
		Item{Line: line, Body: Blocks{line}},
		Section{Heading: line, Alert: true},
		Section{Heading: line, Signed: true, Body: Blocks{line, table}},
	}}
	for name, c := range map[string]struct {
		renderer  func(io.Writer, Page) error
		forbidden []string
	}{
		"a terminal":        {terminal(0), nil},
		"a narrow terminal": {terminal(30), nil},
		"Markdown":          {Markdown, []string{"<img", "[a](b)", ">|"}},
		"HTML":              {HTML, []string{"<img"}},
	} {
		out := written(t, c.renderer, page)
		for _, forbidden := range append(c.forbidden, "\x1b", "\u202e", "\n# x") {
			if strings.Contains(out, forbidden) || !strings.Contains(out, "img") {
				t.Errorf("%s passes on %q, or loses the text:\n%s", name, forbidden, out)
			}
		}
	}
}

func TestColoursTakeNoRoomInATable(t *testing.T) {
	var table Table
	table.Add(Cell{Lines: []Text{Words("high")}, Style: Bad}, NewCell(Words("a")))
	table.Add(NewCell(Words("medium")), NewCell(Words("b")))
	got := written(t, Terminal{Colour: true, Wrapper: NewWrapper(nil)}.Write, Page{Blocks: Blocks{table}})
	if want := "\x1b[1;31mhigh\x1b[0m    a\nmedium  b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongListsShareAComment(t *testing.T) {
	const lists, items = 12, 1500
	var page Page
	for list := range lists {
		section := Section{Heading: say(fmt.Sprint("List ", list))}
		for item := range items {
			section.Body.Add(Bullets(Plain, fmt.Sprintf("item %d of list %d, which has many of them", item, list)))
		}
		page.Blocks.Add(section)
	}
	page.Blocks.Add(say("The end."))
	out := written(t, Markdown, page)
	if len(out) >= 65_536 || strings.Count(out, "The JSON output has them all") != lists || !strings.HasSuffix(out, "The end.\n") {
		t.Errorf("%d bytes, or a list has no count of its rest, or the last line is lost", len(out))
	}
	if first, second := strings.Count(out, "of list 0,"), strings.Count(out, "of list 1,"); second == 0 || first <= second {
		t.Errorf("the first list has %d items, and the second %d", first, second)
	}
	page.Whole = true
	if got := strings.Count(written(t, Markdown, page), "- item"); got != lists*items {
		t.Errorf("a whole page has %d items", got)
	}
}

func TestNames(t *testing.T) {
	names := []string{"a", "b", "c"}
	for want, got := range map[string]Text{
		"":             Names(nil, 1),
		"a":            Names(names[:1], 1),
		"a, b and c":   Names(names, 2),
		"a and 2 more": Names(names, 1),
	} {
		if got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
