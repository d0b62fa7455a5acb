package manifest

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/util/jsonscan"
	"secret-audit/internal/util/laxjson"
)

// jsonTree locates the fields of a JSON object, which it parses only if it is asked about one.
type jsonTree struct {
	start ident.Location
	text  []byte
	// The items of a nested List share their List's locator, and several goroutines take them at once.
	parse sync.Once
	tree  *Tree
}

// jsonLocator keeps the text only of an object that has several lines.
func jsonLocator(file string, line int, text []byte) source.Locator {
	start := ident.Location{File: file, Line: line}
	if bytes.IndexByte(text, '\n') < 0 {
		return source.At(start)
	}
	return &jsonTree{start: start, text: text}
}

// Locate implements source.Locator.
func (t *jsonTree) Locate(path source.Path, line int) ident.Location {
	if len(path) == 0 {
		return t.start
	}
	t.parse.Do(func() {
		root, _ := ParseJSON(t.text, t.start.Line) // It has been read once already.
		t.tree = NewTree(t.start.File, root)
	})
	return t.tree.Locate(path, line)
}

// ParseJSON reads a JSON value as YAML's nodes, numbering its first line as given.
// Unlike the YAML parser, it takes tabs and every JSON escape. It is false for anything but one valid value.
func ParseJSON(text []byte, line int) (*yaml.Node, bool) {
	return new(JSONParser).Parse(string(text), line)
}

// JSONParser is ParseJSON for many texts. It uses the memory of its nodes again, since a dashboard has tens of thousands.
// See BenchmarkJSONParser.
type JSONParser struct {
	dec jsontext.Decoder
	// nodes and contents are the latest block of each. One that is full stays with its tree.
	nodes    []yaml.Node
	contents []*yaml.Node
	// waiting holds the nodes whose parents are still open, and opened where the children of each parent start among them.
	waiting []*yaml.Node
	opened  []int
}

// Parse gives a tree that is valid until the next call.
func (p *JSONParser) Parse(text string, line int) (*yaml.Node, bool) {
	p.dec.Reset(strings.NewReader(text), laxjson.Options)
	p.nodes = p.nodes[:0]
	p.contents = p.contents[:0]
	p.waiting = p.waiting[:0]
	p.opened = p.opened[:0]
	valid := utf8.ValidString(text)
	for start := 0; ; {
		token, err := p.dec.ReadToken()
		if err != nil {
			if !errors.Is(err, io.EOF) || len(p.waiting) != 1 {
				return nil, false
			}
			return p.waiting[0], true
		}
		for ; jsonscan.IsBetweenTokens(text[start]); start++ {
			if text[start] == '\n' {
				line++
			}
		}
		spelt := text[start:p.dec.InputOffset()]
		start += len(spelt)
		switch spelt[0] {
		case '{':
			p.open(yaml.MappingNode, line)
		case '[':
			p.open(yaml.SequenceNode, line)
		case '}', ']':
			p.close()
		case '"':
			n := p.add(yaml.ScalarNode, line)
			n.Tag = "!!str"
			n.Style = yaml.DoubleQuotedStyle
			n.Value = spelt[1 : len(spelt)-1]
			if !valid || strings.IndexByte(n.Value, '\\') >= 0 {
				n.Value = token.String()
			}
		default:
			n := p.add(yaml.ScalarNode, line)
			n.Value = spelt
			if spelt == "null" { // Other tags are found when they are asked for.
				n.Tag = "!!null"
			}
		}
	}
}

func (p *JSONParser) add(kind yaml.Kind, line int) *yaml.Node {
	n := &take(&p.nodes, 1)[0]
	*n = yaml.Node{Kind: kind, Line: line}
	p.waiting = append(p.waiting, n)
	return n
}

func (p *JSONParser) open(kind yaml.Kind, line int) {
	p.add(kind, line)
	p.opened = append(p.opened, len(p.waiting))
}

func (p *JSONParser) close() {
	first := p.opened[len(p.opened)-1]
	parent, children := p.waiting[first-1], p.waiting[first:]
	parent.Content = take(&p.contents, len(children))
	copy(parent.Content, children)
	p.opened = p.opened[:len(p.opened)-1]
	p.waiting = p.waiting[:first]
}

// take gives room for n items at the end of a block, or of a larger one that takes its place.
func take[T any](block *[]T, n int) []T {
	if len(*block)+n > cap(*block) {
		*block = make([]T, 0, max(n, 2*cap(*block), 16))
	}
	from := len(*block)
	*block = (*block)[:from+n]
	return (*block)[from : from+n : from+n]
}
