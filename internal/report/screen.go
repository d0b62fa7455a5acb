package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"secret-audit/internal/api"
	"secret-audit/internal/util/english"
)

// screen writes for a terminal. All text passes through Printable on its way.
type screen struct {
	Options
	wrapper
	out  io.Writer
	wide bool
	err  error
}

// style is the parameters of an SGR escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	cyan   style = "36"
)

var styles = map[string]style{
	string(api.Critical): "1;35", string(api.High): red, string(api.Medium): yellow, string(api.Low): cyan, string(api.Info): faint,
	string(api.Direct): red, string(api.Indirect): yellow, string(api.Conditional): cyan,
	string(api.Fail): red, string(api.Incomplete): yellow, string(api.Pass): green, "": bold,
}

func (s *screen) paint(st style, text string) string {
	if !s.Colour || st == plain || text == "" {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[0m"
}

func (s *screen) raw(line string) {
	if s.err == nil {
		_, s.err = io.WriteString(s.out, strings.TrimRight(line, " ")+"\n")
	}
}

func (s *screen) blank() { s.raw("") }

// say writes a paragraph. Its first line starts with lead, and the others are indented as far.
func (s *screen) say(st style, lead, text string) {
	s.hang(st, lead, strings.Repeat(" ", twwidth.Width(lead)), text)
}

// hang is say with an indent of its own for the lines after the first.
func (s *screen) hang(st style, first, rest, text string) {
	for _, line := range s.wrap(Printable(text), s.room(max(twwidth.Width(first), twwidth.Width(rest)))) {
		s.raw(first + s.paint(st, line))
		first = rest
	}
}

func (s *screen) room(taken int) int {
	const narrowest = 12
	if s.Width == 0 {
		return 0
	}
	return max(s.Width-taken, narrowest)
}

func writeTable(wide bool) writer {
	return func(w io.Writer, doc api.Document, options Options) error {
		s := &screen{Options: options, wrapper: newWrapper(doc), out: w, wide: wide}
		switch d := doc.(type) {
		case *api.Report:
			s.report(d)
			return s.err
		case *api.AccessList:
			s.accessList(d)
		case *api.Review:
			s.review(d)
		case *api.Explanation:
			s.explanation(d)
		case *api.Verification:
			s.verification(d)
		case *api.Plan:
			s.plan(d)
		case *api.Draft:
			s.draft(d)
		case *api.Impact:
			s.impact(d)
		case *api.Activity:
			s.activity(d)
		case *api.Catalogue:
			s.catalogue(d)
		case *api.TestRun:
			s.testRun(d)
		case *api.RuleInputs:
			return writeJSON(w, d, options)
		case *api.Saved:
			s.say(plain, "", "Saved "+english.Count(d.Objects, "object")+" of "+d.Source+" to "+d.File+", without values.")
		case *api.Version:
			s.say(plain, "", "kubectl secret-audit "+d.Version+" ("+d.GoVersion+", "+d.Platform+")")
		}
		s.gaps(doc)
		s.notes(doc)
		return s.err
	}
}

func (s *screen) gaps(doc api.Document) {
	const folded = 10
	gaps, all := doc.Head().Gaps, s.All || s.wide
	if len(gaps) == 0 || s.foldsGaps(doc) {
		return
	}
	s.blank()
	lines := gapLines(doc, all)
	s.say(yellow, "", "Not seen, so the answer is incomplete ("+english.Count(len(gaps), "gap")+"):")
	for i, line := range lines {
		if i == folded && !all {
			s.say(faint, gutter, fmt.Sprintf("… and %d more (-o wide lists them)", len(lines)-folded))
			break
		}
		s.say(plain, "  - ", line)
	}
}

// foldsGaps reports whether a document's gaps are all tolerated, and so take one line among its notes.
func (s *screen) foldsGaps(doc api.Document) bool {
	gaps := doc.Head().Gaps
	return len(gaps) > 0 && !s.All && !s.wide && !slices.ContainsFunc(gaps, func(g api.Gap) bool { return !g.Tolerated })
}

func (s *screen) notes(doc api.Document) {
	h := doc.Head()
	if len(h.Notes) > 0 || s.foldsGaps(doc) {
		s.blank()
	}
	if s.foldsGaps(doc) {
		s.say(plain, "Not seen: ", gapLines(doc, false)[0]+".")
	}
	for _, note := range h.Notes {
		s.say(plain, "Note: ", note.String())
	}
}
