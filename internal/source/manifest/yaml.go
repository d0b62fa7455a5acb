package manifest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/ident"
)

// A List is parsed in pieces of about this size, so that a dump of a cluster is never in memory at once.
const listPiece = 1 << 20

// document is the YAML document being gathered. YAML allows "---" at the start of a line nowhere
// but between documents, so lines can be cut there, and a broken document does not hide the next.
type document struct {
	text []byte
	// line is the number that the first line of text has, counting the items that were cut out.
	line int
	// template is the file that Helm says the document came from.
	template string
	// items is where the entries of a top-level "items:" start in text, and dash is how each begins.
	items int
	dash  []byte
	list  *list
	// depth counts the Lists around it.
	depth int
}

func (r *Reader) readYAML(ctx context.Context, in io.Reader, line int) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, MaxObjectSize)
	doc := &document{line: line}
	for ; lines.Scan(); line++ {
		text := lines.Bytes()
		if isMarker(text) {
			r.finish(doc)
			doc = (&document{line: line})
			text = bytes.TrimSpace(text[3:])
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if len(text) > 0 && text[0] == '%' && len(bytes.TrimSpace(doc.text)) == 0 {
			text = nil // A directive, which belongs to the marker after it.
		}
		r.watch(doc, text)
		doc.text = append(append(doc.text, text...), '\n')
		if len(doc.text) > MaxObjectSize {
			return r.errorAt(doc.line, errTooLarge.Error())
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return r.errorAt(line, errTooLarge.Error())
	} else if err != nil {
		return err
	}
	r.finish(doc)
	return nil
}

func isMarker(line []byte) bool {
	return (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) && (len(line) == 3 || line[3] == ' ' || line[3] == '\t')
}

// watch looks at a line before it is added: for Helm's comment, and for the end of a piece of a List.
func (r *Reader) watch(doc *document, line []byte) {
	content := bytes.TrimLeft(line, " ")
	switch {
	case len(content) == 0:
	case content[0] == '#':
		if name, ok := bytes.CutPrefix(line, []byte("# Source: ")); ok && r.File == Stdin && len(doc.text) <= 1 {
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
			r.cutItems(doc)
		}
	case len(content) == len(line):
		doc.items = 0
	}
}

func (r *Reader) cutItems(doc *document) {
	if doc.list == nil {
		doc.list = &list{}
	}
	if root := r.parse(doc.text, doc.line); root != nil {
		r.readNode(root, doc)
	}
	doc.line += bytes.Count(doc.text[doc.items:], []byte("\n"))
	doc.text = doc.text[:doc.items]
}

func (r *Reader) finish(doc *document) {
	if root := r.parse(doc.text, doc.line); root != nil {
		r.readNode(root, doc)
	}
}

var (
	yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	quotation = regexp.MustCompile("['\"`].{4,}")
)

// Parse reads the first YAML document of a text whose first line has that number. It returns nil for an empty one.
func Parse(text []byte, at ident.Location) (*yaml.Node, *Error) {
	return parseNext(yaml.NewDecoder(bytes.NewReader(text)), text, at)
}

func parseNext(decoder *yaml.Decoder, text []byte, at ident.Location) (*yaml.Node, *Error) {
	var doc yaml.Node
	err := decoder.Decode(&doc)
	if err == nil || errors.Is(err, io.EOF) {
		if len(doc.Content) == 0 {
			return nil, nil
		}
		shift(doc.Content[0], at.Line-1)
		return doc.Content[0], nil
	}
	why := "cannot be parsed"
	if parts := yamlError.FindStringSubmatch(err.Error()); parts != nil {
		line, _ := strconv.Atoi(parts[1])
		at.Line, why = at.Line+max(line-1, 0), strings.TrimSpace(quotation.ReplaceAllString(parts[2], ""))
	}
	switch {
	case strings.Contains(why, "max depth"):
		return nil, &Error{Location: at, Why: errTooDeep.Error()}
	case strings.Contains(why, "UTF-8"), strings.Contains(why, "control characters"):
		why += " (save it as UTF-8, or as UTF-16 with a byte-order mark)"
	case bytes.Contains(text, []byte("{{")):
		why += " (if it is a template, render it first)"
	}
	return nil, &Error{Location: at, Why: "not valid YAML: " + why}
}

func shift(n *yaml.Node, lines int) {
	n.Line += lines
	for _, child := range n.Content {
		shift(child, lines)
	}
}

func (r *Reader) parse(text []byte, line int) *yaml.Node {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	root, err := parseNext(decoder, text, ident.Location{File: r.File, Line: line})
	if err == nil && root != nil && !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		err = r.errorAt(line, "more text follows this document: separate documents by --- on a line of its own, and end lines with LF or CRLF")
	}
	if err != nil {
		r.broken = append(r.broken, err)
	}
	return root
}

// readNode reads a document, which may be an object, a List or a bare list of objects.
func (r *Reader) readNode(root *yaml.Node, doc *document) {
	in := doc.list
	if in == nil {
		in = &list{}
	}
	in.apiVersion = Text(root, "apiVersion")
	in.kind = Text(root, "kind")
	items := root
	if root.Kind == yaml.MappingNode {
		items = Field(root, "items")
		if items == nil || in.kind != "" && !strings.HasSuffix(in.kind, "List") {
			if in.kind != "" {
				r.readItem(root, doc, in)
			}
			return
		}
	}
	if items.Kind == yaml.SequenceNode {
		for _, item := range items.Content {
			item = resolve(item)
			if strings.HasSuffix(Text(item, "kind"), "List") && Field(item, "items") != nil && doc.depth < 8 {
				r.readNode(item, &document{template: doc.template, depth: doc.depth + 1})
			} else if item.Kind == yaml.MappingNode && (Text(item, "kind") != "" || Field(item, "metadata") != nil) {
				r.readItem(item, doc, in)
			}
		}
	}
	if in.kind != "" {
		r.closeList(in)
	}
}

func (r *Reader) readItem(n *yaml.Node, doc *document, in *list) {
	o, err := r.convert(n)
	if err != nil {
		r.fail(n.Line, err)
		return
	}
	if doc.template != "" {
		o.Origin.Locator = At{File: doc.template}
	}
	r.item(o, in)
}
