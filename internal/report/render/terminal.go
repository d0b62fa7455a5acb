package render

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// Terminal renders pages as plain text.
type Terminal struct {
	// Width is the terminal's, or 0 where lines may be of any length.
	Width   int
	Colour  bool
	Wrapper Wrapper
}

const indentStep = "  "

// colours holds the parameters of each style's SGR escape sequence.
var colours = map[Style]string{Bold: "1", Faint: "2", Critical: "1;35", Bad: "1;31", Warning: "1;33", Good: "1;32", Accent: "36"}

// Write writes a page.
func (t Terminal) Write(w io.Writer, page Page) error {
	s := screen{Terminal: t, out: w}
	s.blocks("", page.Blocks)
	return s.err
}

// screen is a page that is being written to a terminal.
type screen struct {
	Terminal
	out io.Writer
	err error
	// An empty line is held back until another line follows, so that none is first, last or doubled.
	started, blankPending bool
}

func (s *screen) blocks(indent string, blocks Blocks) {
	for _, run := range blocks.runs() {
		for i, block := range run {
			s.block(indent, block, i == len(run)-1, len(run) == 1)
		}
	}
}

// block is told whether it is the last, or the only, of its run.
func (s *screen) block(indent string, block Block, isLast, isOnly bool) {
	switch b := block.(type) {
	case Title:
		s.paragraph(indent, Paragraph(b))
	case Paragraph:
		s.paragraph(indent, b)
	case Section:
		s.section(indent, b)
	case Item:
		if b.Marker == Branch {
			s.branch(indent, b, isLast, isOnly)
		} else {
			s.item(indent, b)
		}
	case Table:
		s.table(indent, b)
	case Facts:
		var table Table
		for _, fact := range b {
			table.Add(NewCell(Words(fact.Name)), NewCell(Words(fact.Value)))
		}
		s.table(indent+indentStep, table)
	case Command:
		s.line(indent + s.paint(b.Style, Printable(b.Line)))
	case Listing:
		for _, line := range b.Lines {
			s.line(indent + Printable(line))
		}
	case Break:
		s.blankPending = true
	}
}

func (s *screen) section(indent string, section Section) {
	s.blankPending = s.blankPending || !section.Attached
	if !section.Heading.empty() {
		s.paragraph(indent, section.Heading)
		indent += indentStep
	}
	s.blocks(indent, section.Body)
}

func (s *screen) item(indent string, item Item) {
	if item.Marker != Unmarked {
		item.Line.Label = slices.Concat(Words("- "), item.Line.Label)
	}
	s.paragraph(indent, item.Line)
	bodyIndent := max(len(indentStep), twwidth.Width(item.Line.Label.String()))
	s.blocks(indent+strings.Repeat(" ", bodyIndent), item.Body)
}

// branch draws a node of a tree. Its body has its details, and then its own branches.
func (s *screen) branch(trunk string, item Item, isLast, isOnly bool) {
	const deepest = 30 // Characters. A longer chain goes on straight down.
	fork, inner := trunk+"├─ ", trunk+"│  "
	if isLast {
		fork, inner = trunk+"└─ ", trunk+"   "
	}
	s.wrapped(fork, inner, item.Line)
	details := item.Body.flat()
	firstBranch := slices.IndexFunc(details, func(block Block) bool {
		_, isItem := block.(Item)
		return isItem
	})
	if firstBranch < 0 {
		s.blocks(inner+indentStep, details)
		return
	}
	s.blocks(inner+"│ ", details[:firstBranch])
	if len([]rune(inner)) > deepest && isOnly {
		inner = trunk
	}
	s.blocks(inner, details[firstBranch:])
}

func (s *screen) paragraph(indent string, p Paragraph) {
	label := s.inline(p.Label)
	hang := cmp.Or(p.Hang, twwidth.Width(label))
	s.wrapped(indent+label, indent+strings.Repeat(" ", hang), p)
}

// wrapped writes a paragraph's text, with one prefix for the first line and another for the rest.
func (s *screen) wrapped(first, rest string, p Paragraph) {
	room := s.room(max(twwidth.Width(first), twwidth.Width(rest)))
	for _, line := range s.Wrapper.Wrap(s.inline(p.Text), room) {
		s.line(first + s.paint(p.Style, line))
		first = rest
	}
}

// room is the width that is left beside some characters, or 0 where lines may be of any length.
func (s *screen) room(taken int) int {
	const narrowest = 12
	if s.Width == 0 {
		return 0
	}
	return max(s.Width-taken, narrowest)
}

func (s *screen) inline(text Text) string {
	return text.format(func(span Span) string { return s.paint(span.Style, Printable(span.plain())) })
}

func (s *screen) paint(style Style, text string) string {
	if !s.Colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + colours[style] + "m" + text + "\x1b[0m"
}

func (s *screen) line(line string) {
	if s.started && s.blankPending {
		line = "\n" + line
	}
	s.started, s.blankPending = true, false
	if s.err == nil {
		_, s.err = io.WriteString(s.out, strings.TrimRight(line, " ")+"\n")
	}
}
