package manifest

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
)

func resolve(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isMerge(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && key.Value == "<<" && key.Tag == "!!merge"
}

func merged(value *yaml.Node) []*yaml.Node {
	value = resolve(value)
	if value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return []*yaml.Node{value}
}

// reading settles what YAML's parsers differ on, or lose.
type reading struct {
	// ownKeyWins is set where a merge key does not override the keys before it.
	ownKeyWins bool
	// nth is the one of duplicate keys that is preferred, from 0, or latest.
	nth int
}

const latest = -1

var (
	asKubectl  = reading{nth: latest}
	asStandard = reading{ownKeyWins: true, nth: latest}
)

// lookup finds a key of a mapping, or of those merged into it.
func lookup(n *yaml.Node, name string, how reading, seen map[*yaml.Node]bool) (key, value *yaml.Node) {
	n = resolve(n)
	if n == nil || n.Kind != yaml.MappingNode || seen[n] {
		return nil, nil
	}
	// merges are those that can win: the ones after the key, or any where there is no key.
	var merges []*yaml.Node
	for i, found := 0, 0; i+1 < len(n.Content); i += 2 {
		switch {
		case isMerge(n.Content[i]):
			merges = append(merges, n.Content[i+1])
		case spells(resolve(n.Content[i]), name) && (how.nth == latest || found <= how.nth):
			key = n.Content[i]
			value = resolve(n.Content[i+1])
			merges = nil
			found++
		}
	}
	if len(merges) == 0 || how.ownKeyWins && key != nil {
		return key, value
	}
	if !how.ownKeyWins {
		slices.Reverse(merges)
	}
	if seen == nil {
		seen = map[*yaml.Node]bool{}
	}
	seen[n] = true
	for _, merge := range merges {
		for _, from := range merged(merge) {
			mergedKey, mergedValue := lookup(from, name, how, seen)
			if mergedKey != nil {
				return mergedKey, mergedValue
			}
		}
	}
	return key, value
}

func spells(key *yaml.Node, name string) bool {
	if key.Tag == "!!binary" {
		return keyOf(key) == name
	}
	return key.Value == name
}

// Field is the node that a path leads to from n, or nil.
func Field(n *yaml.Node, path ...string) *yaml.Node {
	value, _, depth := descend(n, path, asStandard)
	if depth < len(path) {
		return nil
	}
	return value
}

// Text is the scalar that a path leads to from n, or "".
func Text(n *yaml.Node, path ...string) string {
	if value := Field(n, path...); value != nil && value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
		return value.Value
	}
	return ""
}

// Items is the entries of the list that a path leads to from n.
func Items(n *yaml.Node, path ...string) []*yaml.Node {
	if value := Field(n, path...); value != nil && value.Kind == yaml.SequenceNode {
		return value.Content
	}
	return nil
}

// descend follows as much of a path as exists. It returns the node, the line where its entry starts, and how far it got.
func descend(n *yaml.Node, path []string, how reading) (*yaml.Node, int, int) {
	if n == nil {
		return nil, 0, -1
	}
	line := n.Line
	for depth, name := range path {
		entry, value := lookup(n, name, how, nil)
		if n.Kind == yaml.SequenceNode {
			entry = itemAt(n, name)
			value = resolve(entry)
		}
		if entry == nil {
			return n, line, depth
		}
		n = value
		line = entry.Line
	}
	return resolve(n), line, len(path)
}

// itemAt is the item of a list at a decimal index, or nil.
func itemAt(list *yaml.Node, index string) *yaml.Node {
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(list.Content) {
		return nil
	}
	return list.Content[i]
}

// Tree locates the fields of a parsed object.
type Tree struct {
	File    string
	Root    *yaml.Node
	reading reading
}

// NewTree is the locator of an object that was parsed from a file.
func NewTree(file string, root *yaml.Node) *Tree {
	return &Tree{File: file, Root: root, reading: asStandard}
}

// ParseTree is the locator of a file's first document. Its Root is nil where the file is empty or cannot be parsed.
func ParseTree(file string, text []byte) *Tree {
	root, _ := Parse(text, ident.Location{File: file, Line: 1})
	return NewTree(file, root)
}

// Locate implements source.Locator.
func (t *Tree) Locate(path source.Path, line int) ident.Location {
	value, at, depth := descend(t.Root, path, t.reading)
	if depth == len(path) && line > 0 {
		at = LineIn(value, line)
	}
	return ident.Location{File: t.File, Line: at}
}

// LineIn is the line of the file that holds a line, counted from 1, of a scalar's text.
func LineIn(scalar *yaml.Node, line int) int {
	if scalar.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return scalar.Line + line
	}
	return scalar.Line
}
