package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"secret-audit/internal/result"
)

// screen writes for a terminal. All text passes through Printable on its way.
type screen struct {
	Options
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
	string(result.Critical): "1;35", string(result.High): red, string(result.Medium): yellow, string(result.Low): cyan, string(result.Info): faint,
	string(result.Direct): red, string(result.Indirect): yellow, string(result.Conditional): cyan,
	string(result.Fail): red, string(result.Incomplete): yellow, string(result.Pass): green, "": bold,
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

func (s *screen) hang(st style, first, rest, text string) {
	for _, line := range wrap(Printable(text), s.room(twwidth.Width(first))) {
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

// wrap breaks text at spaces, and a word only where it is longer than a line.
func wrap(text string, width int) []string {
	if width == 0 || len(text) <= width {
		return []string{text}
	}
	var lines []string
	line, used := "", 0
	for word := range strings.SplitSeq(text, " ") {
		size := twwidth.Width(word)
		if used > 0 && used+1+size <= width {
			line = line + " " + word
			used = used + 1 + size
			continue
		}
		if used > 0 {
			lines = append(lines, line)
		}
		line = word
		used = size
		if size <= width {
			continue
		}
		line = ""
		used = 0
		for _, r := range word {
			if used+twwidth.Width(string(r)) > width {
				lines = append(lines, line)
				line = ""
				used = 0
			}
			line = line + string(r)
			used = used + twwidth.Width(string(r))
		}
	}
	return append(lines, line)
}

// cell is some lines of a table's cell.
type cell struct {
	lines []string
	style style
}

func text(lines ...string) cell {
	return cell{lines: slices.DeleteFunc(lines, func(line string) bool { return line == "" })}
}

func graded[T ~string](word T) cell {
	return cell{lines: []string{string(word)}, style: styles[string(word)]}
}

const gutter = "  "

// table lays out rows without rules between them, as kubectl does.
func (s *screen) table(indent string, header []string, rows [][]cell) {
	if len(rows) == 0 {
		return
	}
	if header != nil {
		top := make([]cell, len(header))
		for i, name := range header {
			top[i] = cell{lines: []string{name}, style: bold}
		}
		rows = append([][]cell{top}, rows...)
	}
	widths := s.fit(rows, s.room(len(indent)+len(gutter)*(len(rows[0])-1)))
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Symbols: tw.NewSymbols(tw.StyleNone), Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: gutter, Overwrite: true}), tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithRowAlignment(tw.AlignLeft))
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, c := range row {
			var lines []string
			for _, line := range c.lines {
				for _, part := range wrap(Printable(line), widths[i]) {
					lines = append(lines, s.paint(c.style, part))
				}
			}
			cells[i] = strings.Join(lines, "\n")
		}
		s.err = cmp.Or(s.err, table.Append(cells))
	}
	s.err = cmp.Or(s.err, table.Render())
	for line := range strings.Lines(out.String()) {
		s.raw(indent + strings.TrimSuffix(line, "\n"))
	}
}

// fit shares out a width: narrow columns keep theirs, and the wide ones get equal parts of the rest.
func (s *screen) fit(rows [][]cell, room int) []int {
	widths := make([]int, len(rows[0]))
	if room == 0 {
		return widths
	}
	total := 0
	for _, row := range rows {
		for i, c := range row {
			for _, line := range c.lines {
				widths[i] = max(widths[i], min(room, twwidth.Width(Printable(line))))
			}
		}
	}
	for _, width := range widths {
		total += width
	}
	for ; total > room && slices.Max(widths) > 4; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func writeTable(wide bool) writer {
	return func(w io.Writer, doc result.Document, options Options) error {
		s := &screen{Options: options, out: w, wide: wide}
		switch d := doc.(type) {
		case *result.Report:
			s.report(d)
			return s.err
		case *result.AccessList:
			s.accessList(d)
		case *result.Explanation:
			s.explanation(d)
		case *result.Verification:
			s.verification(d)
		case *result.Plan:
			s.plan(d)
		case *result.Catalogue:
			s.catalogue(d)
		case *result.TestRun:
			s.testRun(d)
		case *result.RuleInputs:
			return writeJSON(w, d, options)
		case *result.Saved:
			s.say(plain, "", "Saved "+count(d.Objects, "object")+" of "+d.Source+" to "+d.File+", without values.")
		case *result.Version:
			s.say(plain, "", "kubectl secret-audit "+d.Version+" ("+d.GoVersion+", "+d.Platform+")")
		}
		s.gaps(doc)
		s.notes(doc.Head())
		return s.err
	}
}

func (s *screen) gaps(doc result.Document) {
	const folded = 10
	gaps, all := doc.Head().Gaps, s.All || s.wide
	if len(gaps) > 0 {
		s.blank()
		s.say(yellow, "", "Not seen, so the answer is incomplete ("+count(len(gaps), "gap")+"):")
	}
	lines := gapLines(doc, all)
	for i, line := range lines {
		if i == folded && !all {
			s.say(faint, gutter, fmt.Sprintf("… and %d more (-o wide lists them)", len(lines)-folded))
			break
		}
		s.say(plain, "  - ", line)
	}
}

func (s *screen) notes(h *result.Header) {
	if len(h.Notes) > 0 {
		s.blank()
	}
	for _, note := range h.Notes {
		s.say(plain, "Note: ", note)
	}
}
