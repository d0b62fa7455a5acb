// Package render writes pages for people. A page is made of blocks, which say nothing of a medium, and the renderer of
// each medium escapes, wraps and truncates them. Text goes into a block as it is, also where it comes from users.
package render

import (
	"reflect"
	"slices"
)

// Page is what a view makes of a document.
type Page struct {
	Blocks Blocks
	// Name is for a medium that shows one apart from the blocks, as a browser's tab does.
	Name string
	// Standalone is set for a page that is a file of its own, and not part of a comment or a ticket.
	Standalone bool
	// Whole is set for a page that is never cut to a size.
	Whole bool
}

// Block is a part of a page. An empty block is left out.
type Block interface{ empty() bool }

// Blocks is some blocks, one below another.
type Blocks []Block

// Add appends blocks.
func (b *Blocks) Add(blocks ...Block) { *b = append(*b, blocks...) }

func (b Blocks) empty() bool {
	return !slices.ContainsFunc(b, func(block Block) bool { return block != nil && !block.empty() })
}

// flat opens nested Blocks, and drops what is empty.
func (b Blocks) flat() Blocks {
	var flat Blocks
	for _, block := range b {
		if nested, ok := block.(Blocks); ok {
			flat.Add(nested.flat()...)
		} else if block != nil && !block.empty() {
			flat.Add(block)
		}
	}
	return flat
}

// runs cuts the blocks into runs of one type. A run of items is a list.
func (b Blocks) runs() []Blocks {
	var runs []Blocks
	for _, block := range b.flat() {
		if len(runs) == 0 || reflect.TypeOf(runs[len(runs)-1][0]) != reflect.TypeOf(block) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1].Add(block)
	}
	return runs
}

// Paragraph is text that may be wrapped.
type Paragraph struct {
	// Label starts the first line, as "Fix: " does.
	Label Text
	Text  Text
	Style Style
	// Hang is the indent of the lines after the first. With 0 they start below the end of the label.
	Hang int
}

// Say makes a paragraph of plain words.
func Say(style Style, words string) Paragraph { return Paragraph{Text: Words(words), Style: style} }

// Labelled gives the paragraph a label of plain words.
func (p Paragraph) Labelled(label string) Paragraph {
	p.Label = Words(label)
	return p
}

// Hanging indents the paragraph's lines after the first.
func (p Paragraph) Hanging() Paragraph {
	p.Hang = len(indentStep)
	return p
}

// Title is the heading of the whole page.
type Title Paragraph

// Section is some blocks under a heading. One with no heading only sets its body apart.
type Section struct {
	Heading Paragraph
	Body    Blocks
	// Attached is set for a section that continues the line above it.
	Attached bool
	// Alert is set for a section whose heading is a sentence that must not be overlooked.
	Alert bool
	// Signed is set for a section that somebody signs on paper. It has some paragraphs, and then one table.
	Signed bool
	// Anchor is the name by which a cell links to the section.
	Anchor string
}

// Marker is what starts an item.
type Marker int

// The markers. An Unmarked item needs none where its indent sets it apart, and a Branch is a node of a tree.
const (
	Bullet Marker = iota
	Checkbox
	Unmarked
	Branch
)

// Item is an item of a list, with its details.
type Item struct {
	Marker Marker
	Line   Paragraph
	Body   Blocks
}

// Bullets makes an item of each line of plain words.
func Bullets(style Style, lines ...string) Blocks {
	var items Blocks
	for _, line := range lines {
		items.Add(Item{Line: Say(style, line)})
	}
	return items
}

// Table is rows of equal length.
type Table struct {
	// Header may be nil only on a page for the terminal.
	Header []string
	Rows   [][]Cell
	// Class is the table's name in a style sheet.
	Class string
	// Decide asks for boxes beside each row on paper, in which to keep or remove it.
	Decide bool
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Drop removes the column with that header.
func (t *Table) Drop(header string) {
	column := slices.Index(t.Header, header)
	t.Header = slices.Delete(t.Header, column, column+1)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Delete(row, column, column+1)
	}
}

// Cell is a table's cell. Its lines after the first are details.
type Cell struct {
	Lines []Text
	Style Style
	// Link is the Anchor of a section.
	Link string
}

// NewCell makes a cell of the lines that are not empty.
func NewCell(lines ...Text) Cell {
	return Cell{Lines: slices.DeleteFunc(lines, func(line Text) bool { return len(line) == 0 })}
}

// Fact is a value with its name.
type Fact struct{ Name, Value string }

// Facts is a list of facts.
type Facts []Fact

// Command is a line for a shell. It is never wrapped, so that it can be copied.
type Command struct {
	Line  string
	Style Style
}

// Listing is some lines of a file, to be copied.
type Listing struct {
	Language string
	Lines    []string
}

// Break is an empty line, in a medium that has none between paragraphs by itself.
type Break struct{}

func (p Paragraph) empty() bool { return len(p.Text) == 0 }
func (t Title) empty() bool     { return len(t.Text) == 0 }
func (s Section) empty() bool   { return s.Body.empty() && (!s.Alert || s.Heading.empty()) }
func (i Item) empty() bool      { return i.Line.empty() }
func (t Table) empty() bool     { return len(t.Rows) == 0 }
func (f Facts) empty() bool     { return len(f) == 0 }
func (c Command) empty() bool   { return c.Line == "" }
func (l Listing) empty() bool   { return len(l.Lines) == 0 }
func (Break) empty() bool       { return false }
