package render

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
)

const (
	// A GitHub comment may have 65,536 characters. The rest is for the counts of what is cut.
	commentLimit = 62_000
	longestSpan  = 3000
)

// Markdown writes a page in GitHub's Markdown. Unless the page is Whole, it fits into a comment.
func Markdown(w io.Writer, page Page) error {
	m := markdown{titleMark: "##"}
	if page.Standalone {
		m.titleMark = "#"
	}
	m.blocks(page.Blocks)
	room := commentLimit
	if page.Whole {
		room = math.MaxInt / 2
	}
	_, err := io.WriteString(w, strings.TrimPrefix(fit(m.parts, room), "\n"))
	return err
}

// markdown is a page that is being cut into parts.
type markdown struct {
	titleMark string
	parts     []markdownPart
}

// markdownPart is a list, a table or some paragraphs. Its head is always written, and the last of its pieces may be cut.
type markdownPart struct {
	head   string
	pieces []string
	size   int
}

// fit writes the parts in order. The heads and the short parts are always written. A long part may take half of the
// room that is left, or more if the parts after it need less, so what comes first gets the most.
func fit(parts []markdownPart, room int) string {
	const short = 500
	needed := 0
	for _, part := range parts {
		room -= len(part.head) + min(part.size, short)
		needed += max(0, part.size-short)
	}
	var out strings.Builder
	for _, part := range parts {
		needed -= max(0, part.size-short)
		allowed, used := short+max(0, room/2, room-needed), 0
		out.WriteString(part.head)
		for i, piece := range part.pieces {
			if used+len(piece) > allowed {
				fmt.Fprintf(&out, "\n… and %d more. The JSON output has them all.\n", len(part.pieces)-i)
				break
			}
			used += len(piece)
			out.WriteString(piece)
		}
		room -= max(0, used-short)
	}
	return out.String()
}

func (m *markdown) start(head string) { m.parts = append(m.parts, markdownPart{head: head}) }

func (m *markdown) add(piece string) {
	part := &m.parts[len(m.parts)-1]
	part.pieces = append(part.pieces, piece)
	part.size += len(piece)
}

func (m *markdown) blocks(blocks Blocks) {
	for _, run := range blocks.runs() {
		if _, isList := run[0].(Item); isList {
			m.start("\n")
		} else {
			m.start("")
		}
		for _, block := range run {
			m.block(block)
		}
	}
}

func (m *markdown) block(block Block) {
	switch b := block.(type) {
	case Title:
		m.start("\n" + m.titleMark + " " + markdownLine(Paragraph(b)) + "\n")
	case Section:
		if heading := markdownLine(b.Heading); b.Alert {
			m.start("\n> [!WARNING]\n> " + heading + "\n")
		} else if heading != "" {
			m.start("\n" + m.titleMark + "# " + strings.TrimSuffix(heading, ":") + "\n")
		}
		m.blocks(b.Body)
	case Paragraph:
		m.add("\n" + markdownLine(b) + "\n")
	case Item:
		m.add(listItem("", b))
	case Table:
		m.start("\n| " + strings.Join(b.Header, " | ") + " |\n" + strings.Repeat("|---", len(b.Header)) + "|\n")
		for _, row := range b.Rows {
			line := "|"
			for _, cell := range row {
				line += " " + Join(" ", cell.Lines...).format(markdownSpan) + " |"
			}
			m.add(line + "\n")
		}
	case Facts:
		m.start("\n")
		for _, fact := range b {
			m.add("- **" + escapeMarkdown(fact.Name) + ":** " + escapeMarkdown(fact.Value) + "\n")
		}
	case Command, Listing:
		m.add(listItem("", b))
	}
}

// listItem writes a block as an item of a list, with its details as a list inside it.
func listItem(indent string, block Block) string {
	switch b := block.(type) {
	case Item:
		item := indent + "- "
		if b.Marker == Checkbox {
			item += "[ ] "
		}
		item += markdownLine(b.Line) + "\n"
		for _, detail := range b.Body.flat() {
			item += listItem(indent+indentStep, detail)
		}
		return item
	case Paragraph:
		return indent + "- " + markdownLine(b) + "\n"
	case Command:
		return indent + "- " + Name(b.Line).format(markdownSpan) + "\n"
	case Listing:
		// It belongs to the line above it, and so is no item of its own.
		if indent != "" {
			indent += indentStep
		}
		fenced := indent + "```" + b.Language + "\n"
		for _, line := range b.Lines {
			fenced += indent + Printable(line) + "\n"
		}
		return fenced + indent + "```\n"
	}
	return ""
}

func markdownLine(p Paragraph) string {
	return p.Label.format(markdownSpan) + p.Text.format(markdownSpan)
}

func markdownSpan(span Span) string {
	// A name that could end a code span or a table's cell is shown as prose.
	if span.Name && span.Words != "" && !strings.ContainsAny(span.Words, "`|<") {
		return "`" + Clip(span.Words) + "`"
	}
	if span.Strong {
		return "**" + escapeMarkdown(span.Words) + "**"
	}
	return escapeMarkdown(span.Words)
}

var markdownSigns = regexp.MustCompile("[\\\\`*_\\[\\]<>#|!~&$]|://|www\\.|@")

// escapeMarkdown makes text that starts no markup, link or mention.
func escapeMarkdown(text string) string {
	return markdownSigns.ReplaceAllStringFunc(Clip(text), func(sign string) string {
		switch sign {
		case "@":
			return "@&#8288;"
		case "www.":
			return "www&#8288;."
		case "://":
			return ":&#8288;//"
		case "<":
			return "&lt;"
		}
		return `\` + sign
	})
}

// Clip makes text printable, and cuts it to a few thousand bytes.
func Clip(text string) string {
	text = Printable(text)
	if len(text) > longestSpan {
		return strings.ToValidUTF8(text[:longestSpan], "") + "…"
	}
	return text
}
