package manifest

import (
	"bytes"
	"regexp"
)

// A List in block style is parsed in pieces of about this size, so that a dump of a cluster is never in memory at once.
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

// cutBlock reads the items that have come so far, and takes them out of the text.
func (r *Reader) cutBlock(doc *document) {
	if anchor.Match(doc.text[:doc.items]) {
		return
	}
	doc.cut = true
	doc.unfinished = true
	r.finish(doc)
	doc.unfinished = false
	doc.line += bytes.Count(doc.text[doc.items:], []byte("\n"))
	doc.text = doc.text[:doc.items]
}
