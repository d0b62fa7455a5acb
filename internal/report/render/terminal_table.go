package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// tablewriter draws the tables. Left to itself it would share the width equally and cut the names that do not fit,
// so it is given the widths, and cells that are already wrapped.

// widthRange is the widths between which a cell, or a column, can be laid out.
type widthRange struct{ least, most int }

// table writes rows without rules between them, as kubectl does.
// A row whose names are too long for the columns is stacked: its cells go one below another.
func (s *screen) table(indent string, t Table) {
	header := make([]Cell, len(t.Rows[0]))
	for i, name := range t.Header {
		header[i] = Cell{Lines: []Text{Words(strings.ToUpper(name))}, Style: Bold}
	}
	ranges := make([][]widthRange, len(t.Rows))
	for i, row := range t.Rows {
		ranges[i] = s.measure(row)
	}
	widths, longest := fitColumns(s.measure(header), ranges, s.room(len(indent)+len(indentStep)*(len(header)-1)))
	var aligned [][]Cell
	if t.Header != nil && widths != nil {
		aligned = append(aligned, header)
	}
	for i, row := range t.Rows {
		if widths != nil && longestWord(ranges[i]) <= longest {
			aligned = append(aligned, row)
			continue
		}
		s.drawAll(indent, aligned, widths)
		aligned = nil
		s.stack(indent, t.Header, row)
	}
	s.drawAll(indent, aligned, widths)
}

// drawAll draws some rows at a time, since tablewriter holds kilobytes for each.
func (s *screen) drawAll(indent string, rows [][]Cell, widths []int) {
	for batch := range slices.Chunk(rows, 200) {
		s.draw(indent, batch, widths)
	}
}

func (s *screen) draw(indent string, rows [][]Cell, widths []int) {
	columns := tw.NewMapper[int, int]()
	for i, width := range widths {
		columns.Set(i, width+len(indentStep))
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithColumnWidths(columns),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
	)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			var lines []string
			for _, text := range cell.Lines {
				for _, line := range s.Wrapper.Wrap(s.inline(text), widths[i]) {
					lines = append(lines, s.paint(cell.Style, line))
				}
			}
			cells[i] = strings.Join(lines, "\n")
		}
		s.err = cmp.Or(s.err, table.Append(cells))
	}
	s.err = cmp.Or(s.err, table.Render())
	for line := range strings.Lines(out.String()) {
		s.line(indent + strings.TrimSuffix(line, "\n"))
	}
}

func (s *screen) stack(indent string, header []string, row []Cell) {
	inner := indent + indentStep + indentStep
	for i, cell := range row {
		p := Paragraph{Text: Join(" ", cell.Lines...), Style: cell.Style}
		switch {
		case p.empty():
		case i == 0:
			s.wrapped(indent, inner, p)
		case header != nil && header[i] != "":
			p.Text = p.Text.Between(strings.ToLower(header[i])+": ", "")
			s.paragraph(inner, p.Hanging())
		default:
			s.paragraph(inner, p)
		}
	}
}

func (s *screen) measure(row []Cell) []widthRange {
	// A sentence in a narrower column has a word or two on each line, and a taller cell is hard to read across.
	const narrowestProse, tallest = 24, 7
	ranges := make([]widthRange, len(row))
	for i, cell := range row {
		for _, text := range cell.Lines {
			line := s.inline(text)
			width := twwidth.Width(line)
			ranges[i].most = max(ranges[i].most, width)
			ranges[i].least = max(ranges[i].least, s.Wrapper.longestWord(line), min(width, narrowestProse), width/tallest)
		}
	}
	return ranges
}

func longestWord(row []widthRange) int {
	return slices.MaxFunc(row, func(a, b widthRange) int { return a.least - b.least }).least
}

// fitColumns gives the columns' widths, and the longest word of a row that they hold. It leaves out the rows with the
// longest words until the rest fit, and gives no widths if that is more than a few: a table of both sorts of row is
// harder to read than either.
func fitColumns(header []widthRange, rows [][]widthRange, room int) (widths []int, longest int) {
	lengths := make([]int, len(rows))
	for i, row := range rows {
		lengths[i] = longestWord(row)
	}
	slices.Sort(lengths)
	few := max(1, len(rows)/10)
	for _, limit := range slices.Backward(slices.Compact(lengths[max(0, len(rows)-1-few):])) {
		columns := slices.Clone(header)
		for _, row := range rows {
			if longestWord(row) > limit {
				continue
			}
			for i, cell := range row {
				columns[i] = widthRange{max(columns[i].least, cell.least), max(columns[i].most, cell.most)}
			}
		}
		if widths := shareRoom(columns, room); widths != nil {
			return widths, limit
		}
	}
	return nil, 0
}

// shareRoom gives each column its least, and what is left to the narrowest of those that can use more.
// A room of 0 has no bound.
func shareRoom(columns []widthRange, room int) []int {
	var widths []int
	spare, widest := cmp.Or(room, math.MaxInt), 0
	for _, column := range columns {
		widths = append(widths, column.least)
		spare -= column.least
		widest = max(widest, column.most)
	}
	if spare < 0 {
		return nil
	}
	for width := range widest {
		for i, column := range columns {
			if spare > 0 && widths[i] == width && width < column.most {
				widths[i]++
				spare--
			}
		}
	}
	return widths
}
