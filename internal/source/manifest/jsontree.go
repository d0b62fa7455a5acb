package manifest

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/util/laxjson"
)

// jsonTree locates the fields of a JSON object, which it parses only if it is asked about one.
type jsonTree struct {
	file    string
	line    int
	text    []byte
	oneLine bool
	tree    *Tree
}

// Locate implements source.Locator.
func (t *jsonTree) Locate(path source.Path, line int) ident.Location {
	if len(path) == 0 || t.oneLine {
		return ident.Location{File: t.file, Line: t.line}
	}
	if t.tree == nil {
		t.tree = NewTree(t.file, t.parse())
	}
	return t.tree.Locate(path, line)
}

func newJSONTree(file string, line int, text []byte) *jsonTree {
	return &jsonTree{file: file, line: line, text: text, oneLine: bytes.IndexByte(text, '\n') < 0}
}

func (t *jsonTree) parse() *yaml.Node {
	root, _ := ParseJSON(t.text, t.line) // It has been read once already.
	return root
}

// ParseJSON reads a JSON value as YAML's nodes, numbering its first line as given.
// Unlike the YAML parser, it takes tabs and every JSON escape. It is false for anything but one valid value.
func ParseJSON(value []byte, line int) (*yaml.Node, bool) {
	text, isUTF8 := string(value), utf8.Valid(value)
	dec := jsontext.NewDecoder(bytes.NewBuffer(value), laxjson.Options)
	// open holds the nodes that are not closed yet, below one that stands for the whole text.
	open := []*yaml.Node{{}}
	for start := 0; ; {
		token, err := dec.ReadToken()
		parent := open[len(open)-1]
		if err != nil {
			if !errors.Is(err, io.EOF) || len(parent.Content) != 1 {
				return nil, false
			}
			return parent.Content[0], true
		}
		spelt := strings.TrimLeft(text[start:dec.InputOffset()], " \t\r\n,:")
		line += strings.Count(text[start:dec.InputOffset()], "\n")
		start = int(dec.InputOffset())
		if spelt == "}" || spelt == "]" {
			open = open[:len(open)-1]
			continue
		}
		n := &yaml.Node{Kind: yaml.ScalarNode, Line: line}
		parent.Content = append(parent.Content, n)
		switch spelt[0] {
		case '{':
			n.Kind = yaml.MappingNode
			open = append(open, n)
		case '[':
			n.Kind = yaml.SequenceNode
			open = append(open, n)
		case '"':
			n.Tag = "!!str"
			n.Style = yaml.DoubleQuotedStyle
			n.Value = spelt[1 : len(spelt)-1]
			if !isUTF8 || strings.Contains(n.Value, `\`) {
				n.Value = token.String()
			}
		default:
			n.Value = spelt
			if spelt == "null" { // Other tags are found when they are asked for.
				n.Tag = "!!null"
			}
		}
	}
}
