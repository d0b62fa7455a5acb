package report

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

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

// span is the widths between which a cell, or a column, can be laid out.
type span struct{ least, most int }

// table lays out rows without rules between them, as kubectl does.
// A row whose names are too long for the columns is stacked: its cells go one below another.
func (s *screen) table(indent string, header []string, rows [][]cell) {
	if len(rows) == 0 {
		return
	}
	top := make([]cell, len(rows[0]))
	for i, name := range header {
		top[i] = cell{lines: []string{name}, style: bold}
	}
	spans := make([][]span, len(rows))
	for i, row := range rows {
		spans[i] = s.measure(row)
	}
	room := s.room(len(indent) + len(gutter)*(len(top)-1))
	widths, longest := fit(s.measure(top), spans, room)
	if header != nil && widths != nil {
		s.gridRow(indent, top, widths)
	}
	for i, row := range rows {
		if widths != nil && longestOf(spans[i]) <= longest {
			s.gridRow(indent, row, widths)
		} else {
			s.stackedRow(indent, header, row)
		}
	}
}

func (s *screen) measure(row []cell) []span {
	// A sentence in a narrower column has a word or two on each line, and a taller cell is hard to read across.
	const narrowestProse, tallest = 24, 7
	spans := make([]span, len(row))
	for i, c := range row {
		for _, line := range c.lines {
			line = Printable(line)
			width := twwidth.Width(line)
			spans[i].most = max(spans[i].most, width)
			spans[i].least = max(spans[i].least, s.longestWord(line), min(width, narrowestProse), width/tallest)
		}
	}
	return spans
}

func longestOf(row []span) int {
	return slices.MaxFunc(row, func(a, b span) int { return a.least - b.least }).least
}

// fit gives the columns' widths, and the longest word of a row that they hold. It leaves out the rows with the longest
// words until the rest fit, and gives no widths if that is more than a few: a table of both sorts of row is harder to
// read than either. A room of 0 has no bound.
func fit(header []span, rows [][]span, room int) (widths []int, longest int) {
	lengths := make([]int, len(rows))
	for i, row := range rows {
		lengths[i] = longestOf(row)
	}
	slices.Sort(lengths)
	few := max(1, len(rows)/10)
	for _, limit := range slices.Backward(slices.Compact(lengths[max(0, len(rows)-1-few):])) {
		columns := slices.Clone(header)
		for _, row := range rows {
			if longestOf(row) > limit {
				continue
			}
			for i, c := range row {
				columns[i] = span{max(columns[i].least, c.least), max(columns[i].most, c.most)}
			}
		}
		if widths := share(columns, room); widths != nil {
			return widths, limit
		}
	}
	return nil, 0
}

// share gives each column its least, and what is left to the narrowest of those that can use more.
func share(columns []span, room int) []int {
	widths := make([]int, len(columns))
	spare := room
	for i, c := range columns {
		widths[i] = c.least
		if room == 0 {
			widths[i] = c.most
		}
		spare -= c.least
	}
	if room > 0 && spare < 0 {
		return nil
	}
	for ; spare > 0; spare-- {
		narrowest := -1
		for i, c := range columns {
			if widths[i] < c.most && (narrowest < 0 || widths[i] < widths[narrowest]) {
				narrowest = i
			}
		}
		if narrowest < 0 {
			break
		}
		widths[narrowest]++
	}
	return widths
}

func (s *screen) gridRow(indent string, row []cell, widths []int) {
	columns := make([][]string, len(row))
	height := 0
	for i, c := range row {
		for _, line := range c.lines {
			columns[i] = append(columns[i], s.wrap(Printable(line), widths[i])...)
		}
		height = max(height, len(columns[i]))
	}
	for y := range height {
		parts := make([]string, len(row))
		for i, lines := range columns {
			part := ""
			if y < len(lines) {
				part = lines[y]
			}
			parts[i] = s.paint(row[i].style, part) + strings.Repeat(" ", max(0, widths[i]-twwidth.Width(part)))
		}
		s.raw(indent + strings.Join(parts, gutter))
	}
}

func (s *screen) stackedRow(indent string, header []string, row []cell) {
	inner := indent + gutter + gutter
	for i, c := range row {
		line := strings.Join(c.lines, " ")
		switch {
		case line == "":
		case i == 0:
			s.hang(c.style, indent, inner, line)
		case header != nil && header[i] != "":
			s.hang(c.style, inner, inner+gutter, strings.ToLower(header[i])+": "+line)
		default:
			s.say(c.style, inner, line)
		}
	}
}
