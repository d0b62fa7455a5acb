package manifest

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
)

// A List is parsed in pieces of about this size, so that a dump of a cluster is never in memory at once.
// The items that have come so far are read and cut out, and the text before them stays for the next piece.
const listPiece = 1 << 20

// watch looks at a line before it is added: for Helm's comment, and for the end of a piece of a List in block style.
func (r *Reader) watch(doc *document, line []byte) {
	content := bytes.TrimLeft(line, " ")
	switch {
	case len(content) == 0:
	case content[0] == '#':
		name, found := bytes.CutPrefix(line, []byte("# Source: "))
		if found && r.File == Stdin && len(doc.text) <= 1 {
			doc.template = string(bytes.TrimSpace(name))
		}
	case string(bytes.TrimRight(line, " ")) == "items:":
		doc.items = len(doc.text) + len(line) + 1
		doc.dash = nil
	case doc.items == 0:
	case doc.dash == nil && bytes.HasPrefix(content, []byte("- ")):
		doc.dash = bytes.Clone(line[:len(line)-len(content)+2])
	case doc.dash != nil && bytes.HasPrefix(line, doc.dash):
		if len(doc.text)-doc.items > listPiece {
			r.cutBlock(doc)
		}
	case len(content) == len(line):
		doc.items = 0
	}
}

// An item may give a new meaning to an anchor in the text that stays, which the next piece would not know.
var anchor = regexp.MustCompile(`(^|[\s\[{,])&\S`)

func (r *Reader) cutBlock(doc *document) {
	if !anchor.Match(doc.text[:doc.items]) {
		r.begin(doc.text)
		r.cut(doc, r.parse(doc.text, doc.line), doc.items, len(doc.text))
	}
}

// cut reads a piece, and takes its items out of the text.
func (r *Reader) cut(doc *document, piece *yaml.Node, from, to int) {
	doc.cut = true
	doc.unfinished = true
	if piece != nil {
		r.readNode(piece, doc)
	}
	doc.unfinished = false
	doc.line += bytes.Count(doc.text[from:to], []byte("\n"))
	doc.text = append(doc.text[:from], doc.text[to:]...)
}

var flowItems = regexp.MustCompile(`\bitems["']?\s*:\s*\[`)

// cutFlow cuts a List in flow style, as `kubectl get -o kyaml` writes it. The search for a place only guesses:
// the piece counts if the parser takes it with the list closed there, and else the document is read whole.
func (r *Reader) cutFlow(doc *document) {
	doc.searched = len(doc.text)
	opening := flowItems.FindIndex(doc.text)
	if opening == nil || anchor.Match(doc.text[:opening[1]]) {
		return
	}
	start := opening[1]
	comma := lastComma(doc.text[start:])
	if comma < 0 {
		return
	}
	for _, closing := range []string{"]}", "]"} {
		r.begin(append(bytes.Clone(doc.text[:start+comma]), closing...))
		piece, broken := parseWhole(r.text, ident.Location{File: r.File, Line: doc.line})
		if broken == nil && endsInItems(piece) {
			r.cut(doc, piece, start, start+comma+1)
			doc.searched = len(doc.text)
			return
		}
	}
}

func endsInItems(root *yaml.Node) bool {
	return root != nil && root.Kind == yaml.MappingNode && len(root.Content) > 1 && root.Content[len(root.Content)-2].Value == "items"
}

// lastComma finds the last comma between the entries of a list that has just been opened. It is -1 if the list closes.
func lastComma(text []byte) int {
	comma, depth := -1, 0
	// before is the last character that was no space.
	before := byte('[')
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\n' || c == '\t':
			continue
		case c == '#' && i > 0 && text[i-1] <= ' ':
			i = endOf(text, i, '\n')
			continue
		case (c == '"' || c == '\'') && strings.IndexByte("[{,:'", before) >= 0:
			i = endOf(text, i, c)
		case c == '[' || c == '{':
			depth++
		case (c == ']' || c == '}') && depth == 0:
			return -1
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			comma = i
		}
		before = text[i]
	}
	return comma
}

// endOf finds the character that ends a string or comment, or else the last one.
func endOf(text []byte, start int, end byte) int {
	for i := start + 1; i < len(text); i++ {
		if text[i] == end {
			return i
		}
		if text[i] == '\\' && end == '"' {
			i++
		}
	}
	return len(text) - 1
}
