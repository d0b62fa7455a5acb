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
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
)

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
	// unbounded is set once text has passed the limit of one object, and may be a List in flow style.
	unbounded bool
	// cut is set once items have been cut out, and unfinished while such a piece is read.
	cut, unfinished bool
	list            list
}

// A List in flow style, as `kubectl get -o kyaml` writes it, is parsed whole. The limit of size then holds for each item.
var flowItems = regexp.MustCompile(`\bitems["']?\s*:\s*\[`)

func (r *Reader) readYAML(ctx context.Context, in io.Reader, line int) error {
	lines := bufio.NewReaderSize(in, 16<<10)
	doc := &document{line: line}
	// A long line comes in parts.
	for continued := false; ; {
		text, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			r.finish(doc)
			return nil
		} else if err != nil {
			return err
		}
		if !continued && isMarker(text) {
			r.finish(doc)
			doc = &document{line: line}
			text = bytes.TrimLeftFunc(text[3:], unicode.IsSpace)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if !continued && !more && len(text) > 0 && text[0] == '%' && len(bytes.TrimSpace(doc.text)) == 0 {
			text = nil // A directive, which belongs to the marker after it.
		}
		if !continued {
			r.watch(doc, text)
		}
		doc.text = append(doc.text, text...)
		continued = more
		if !more {
			doc.text = append(doc.text, '\n')
			line++
		}
		if len(doc.text) > MaxObjectSize && !doc.unbounded {
			if !flowItems.Match(doc.text) {
				return r.errorAt(doc.line, errTooLarge.Error())
			}
			doc.unbounded = true
		}
	}
}

// isMarker knows YAML's markers, and kubectl's too: it lets a comment or any sort of space follow the dashes at once.
func isMarker(line []byte) bool {
	rest, starts := bytes.CutPrefix(line, []byte("---"))
	if starts {
		next, _ := utf8.DecodeRune(rest)
		return len(rest) == 0 || next == '#' || unicode.IsSpace(next)
	}
	rest, ends := bytes.CutPrefix(line, []byte("..."))
	return ends && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '\t')
}

func (r *Reader) finish(doc *document) {
	r.begin(doc.text)
	root, broken := parseWhole(doc.text, ident.Location{File: r.File, Line: doc.line})
	if broken != nil {
		r.fail(doc.line, broken)
	}
	if root != nil {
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
		at.Line += max(line-1, 0)
		why = strings.TrimSpace(quotation.ReplaceAllString(parts[2], ""))
	}
	switch {
	case strings.Contains(why, "max depth"):
		return nil, &Error{Location: at, Why: errTooDeep.Error()}
	case strings.Contains(why, "UTF-8"), strings.Contains(why, "control characters"):
		why += " (save it as UTF-8, or as UTF-16 with a byte-order mark)"
	case bytes.Contains(text, []byte("{{")):
		why += " (if it is a template, render it first)"
	}
	return nil, &Error{Location: at, Why: "not valid YAML: " + why, Syntax: true}
}

func shift(n *yaml.Node, lines int) {
	n.Line += lines
	for _, child := range n.Content {
		shift(child, lines)
	}
}

// parseWhole is Parse for a text that must hold no second document.
func parseWhole(text []byte, at ident.Location) (*yaml.Node, *Error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	root, broken := parseNext(decoder, text, at)
	if root != nil && !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		broken = &Error{Location: at, Why: "more text follows this document: separate documents by --- on a line of its own, and end lines with LF or CRLF"}
	}
	return root, broken
}
