package text

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/lists"
)

var yamlKey = regexp.MustCompile(`^[ -]*[\w"'./$-]+$`)

// hasYAMLKey reports whether some line starts as an entry of a mapping does.
func hasYAMLKey(text string) bool {
	for line := range strings.Lines(text) {
		key, rest, found := strings.Cut(line, ":")
		if found && (rest == "" || strings.ContainsAny(rest[:1], " \t\r\n\f")) && yamlKey.MatchString(key) {
			return true
		}
	}
	return false
}

var jsonParsers = sync.Pool{New: func() any { return new(manifest.JSONParser) }}

// structured scans JSON or YAML, and is false for any other text.
func (s *scanner) structured(at scanPosition, text string) bool {
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		parser, _ := jsonParsers.Get().(*manifest.JSONParser)
		defer jsonParsers.Put(parser)
		root, ok := parser.Parse(text, 1)
		if ok {
			s.node(at, root)
			return true
		}
	}
	if !strings.Contains(trimmed, "\n") || strings.HasPrefix(trimmed, "#!") || !hasYAMLKey(text) {
		return false
	}
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil || slices.ContainsFunc(doc.Content, notYAML) {
			return false
		}
		roots = append(roots, doc.Content...)
	}
	for _, root := range roots {
		s.node(at, root)
	}
	s.comments(at, text)
	return true
}

// notYAML reports whether a document is other text that happens to parse.
func notYAML(root *yaml.Node) bool {
	if root.Kind == yaml.MappingNode {
		return len(root.Content) > 0 && strings.ContainsAny(root.Content[0].Value, "= ")
	}
	return root.Kind == yaml.ScalarNode && root.Value != ""
}

// node scans a parsed value. at stands at the first line of the document.
func (s *scanner) node(at scanPosition, n *yaml.Node) {
	switch n.Kind {
	case yaml.MappingNode:
		s.mapping(at, n)
	case yaml.SequenceNode:
		s.sequence(at, n)
	case yaml.AliasNode:
		if n.Alias.Kind == yaml.ScalarNode && at.hinted() && len(n.Alias.Value) < longestValue {
			s.add(at.down(n.Alias.Line-1), Assignment, n.Alias.Value)
		}
	default:
		if n.Tag != "!!null" && (n.Tag == "" || strings.HasPrefix(n.Tag, "!!")) { // Any other tag makes it a look-up.
			before := len(s.found)
			s.assign(inside(at, n), Assignment, n.Value)
			if at.inTree {
				s.patternsIn(inside(at, n), n.Value, before)
			}
		}
	}
}

func inside(at scanPosition, scalar *yaml.Node) scanPosition {
	if at.inTree {
		at.inTree = false
		at.inner = 0
	} else {
		at = at.down(manifest.LineIn(scalar, 1) - 1)
		at.folded = at.folded || scalar.Style&yaml.LiteralStyle == 0
	}
	if key := at.key(); strings.Contains(key, ".") {
		at.file = strings.ToLower(key)
	}
	return at
}

var (
	namesSecret  = regexp.MustCompile(`(?i)secret_?(name|ref)$|^existing\w*secret$|^secret$|^remoteRef$`)
	secretWord   = searchFor("secret")
	holdsCommand = set("command args cmd entrypoint arguments extraargs flags test")
)

func (s *scanner) mapping(at scanPosition, n *yaml.Node) {
	besideName, named := false, manifest.Text(n, "name")
	// A selector, as in passwordSecret: {name: db, key: password}.
	selector := named != ""
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i].Value
		besideName = besideName || len(key) < longestValue && secretWord.in(key) && namesSecret.MatchString(key) && n.Content[i+1].Value != "" || key == "remoteRef"
		if key == "key" || key == "Name" || key == "ParameterKey" {
			named = n.Content[i+1].Value
		}
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i].Value, n.Content[i+1]
		switch {
		case (key == "data" || key == "stringData") && value.Kind == yaml.MappingNode && manifest.Text(n, "kind") == "Secret":
			s.secretData(at.under(key).along(key, true), value, key == "data")
		case named != "" && (strings.EqualFold(key, "value") || key == "ParameterValue"):
			s.node(at.under(named).along(key, true), value)
		default:
			inner := at.under(key).along(key, true)
			inner.besideName = besideName && !namesSecret.MatchString(key) || selector && (key == "key" || key == "secretKey")
			// Beside an access key, a secret key is its other half.
			inner.besideName = inner.besideName && (key != "secretKey" || manifest.Text(n, "accessKey") == "" || KindOf(value.Value) == Term)
			s.node(inner, value)
		}
	}
}

func (s *scanner) secretData(at scanPosition, data *yaml.Node, encoded bool) {
	for i := 0; i+1 < len(data.Content); i += 2 {
		key, value := data.Content[i].Value, data.Content[i+1].Value
		plain, ok := Base64(value)
		if ok && encoded {
			value = string(plain)
		}
		inner := at.under(key).along(key, true).down(data.Content[i].Line - 1)
		if at.inTree {
			inner = inside(at.under(key).along(key, true), data.Content[i+1])
		}
		inner.folded, inner.file = true, strings.ToLower(key)
		before := len(s.found)
		inner.inValue = isOneValue(value)
		inner.items = nil
		s.document(inner, value)
		if !slices.ContainsFunc(s.found[before:], func(v Value) bool { return v.Kind.Literal() }) {
			s.add(inner, SecretData, strings.TrimSpace(value))
		}
	}
}

func (s *scanner) sequence(at scanPosition, n *yaml.Node) {
	if !holdsCommand.Has(strings.ToLower(at.key())) || slices.ContainsFunc(n.Content, func(item *yaml.Node) bool { return item.Kind != yaml.ScalarNode }) {
		for i, item := range n.Content {
			s.node(at.in(itemName(item)).along(strconv.Itoa(i), false), item)
		}
		return
	}
	words := lists.Map(n.Content, func(item *yaml.Node) string { return item.Value })
	before := len(s.found)
	wordAt := func(i int) scanPosition { return inside(at.along(strconv.Itoa(i), false), n.Content[i]) }
	s.arguments("", words, wordAt)
	for i := 0; at.inTree && i < len(words); i++ {
		s.patternsIn(wordAt(i), words[i], before)
	}
}

// itemKeys are the siblings that tell one entry of a list from another, the best first.
var itemKeys = strings.Fields("name username user login id clientId clientID client_id job_name alias host")

// itemName is what an entry of a list is known by, or "". A variable's name is a key already.
func itemName(item *yaml.Node) string {
	if item.Kind != yaml.MappingNode || manifest.Field(item, "value") != nil {
		return ""
	}
	for _, key := range itemKeys {
		name := manifest.Text(item, key)
		if name != "" {
			return name
		}
	}
	return ""
}

// comments scans the lines that a parser passes over.
func (s *scanner) comments(at scanPosition, text string) {
	number := 0
	for line := range strings.Lines(text) {
		rest, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if ok && mayHoldCredential(rest) {
			here := at.down(number)
			here.commented = true
			s.line(here, strings.TrimLeft(rest, "# -"))
		}
		number++
	}
}
