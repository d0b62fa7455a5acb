// Package text takes configuration text apart into values that may be credentials, each
// with its key, line and context. It judges none of them. What it returns holds values.
package text

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/util/redact"
)

// Context is the syntax in which a value stands.
type Context string

// The contexts. In the first three only the key says what the value is; in the rest the syntax does.
const (
	Assignment Context = "assignment"
	Directive  Context = "directive"
	Flag       Context = "flag"
	URL        Context = "url"
	Header     Context = "header"
	SQL        Context = "sql"
	Command    Context = "command"
	LoginFile  Context = "login-file"
	SecretData Context = "secret-data"
	Pattern    Context = "pattern"
)

// Value is a piece of text that may be a credential.
type Value struct {
	// Path holds the last few keys that lead to it, each as Safe gives it.
	Path []string
	// Items names the entries of lists that it stands in, from the outermost.
	Items   []string
	Text    string
	Kind    Kind
	Context Context
	// Line counts from 1 in the text that was scanned.
	Line int
	// Leaf is set by Tree.
	Leaf *Leaf
	// Provider names the token pattern that it matches.
	Provider string
	// Commented is set in a comment.
	Commented bool
	// BesideName is set when a neighbouring key names a Secret, so that this one may name a key in it.
	BesideName bool
}

// Text nested deeper in other text than this is searched for patterns alone.
const deepestText = 6

// scanPosition is where a scanner stands.
type scanPosition struct {
	// keys holds the last of the keys that lead here, at its end. known counts them.
	keys  [4]string
	known int
	items []string
	line  int
	// code is set in text that holds a program.
	code bool
	// inValue is set within text that its key shows to be one value. What looks like a key there may be a piece of that value.
	inValue bool
	// folded is set where the text's own lines are not lines of the outermost text.
	folded     bool
	depth      int
	commented  bool
	besideName bool
	// file is the nearest key that looks like a file's name, in lower case.
	file string
	// inTree is set among the fields of a Tree, until one of its texts is entered. inner counts the keys since then.
	inTree bool
	step   *treeStep
	inner  int
}

func (p scanPosition) under(key string) scanPosition {
	switch {
	case !isIdentifier(key) || isAttached(key):
		key = redact.Withheld
	case p.inValue:
		key = maskKey(key)
	}
	p.keys = [...]string{p.keys[1], p.keys[2], p.keys[3], key}
	p.known = min(p.known+1, len(p.keys))
	p.besideName = false
	p.inner++
	return p
}

// in enters an entry of a list, which may have no name.
func (p scanPosition) in(item string) scanPosition {
	if item != "" && !p.inValue {
		p.items = append(slices.Clip(p.items), item)
	}
	return p
}

func (p scanPosition) down(lines int) scanPosition {
	if !p.folded {
		p.line += lines
	}
	return p
}

func (p *scanPosition) key() string { return p.keys[len(p.keys)-1] }

func (p *scanPosition) parent() string { return p.keys[len(p.keys)-2] }

func (p *scanPosition) path() []string { return append([]string(nil), p.keys[len(p.keys)-p.known:]...) }

// hinted reports whether the last key, or the one above it, hints at a credential.
func (p *scanPosition) hinted() bool { return hintedKey(p.key()) || hintedKey(p.parent()) }

func (v *Value) key() string {
	if len(v.Path) == 0 {
		return ""
	}
	return v.Path[len(v.Path)-1]
}

type scanner struct{ found []Value }

func (s *scanner) add(at scanPosition, context Context, text string) {
	inner, rest, quoted := unquote(text)
	if quoted && rest == "" {
		text = inner
	}
	text = defaultOf(text)
	s.found = append(s.found, Value{
		Path: at.path(), Items: at.items, Leaf: at.leaf(), Line: at.line,
		Text: text, Kind: kindUnder(at, context, text), Context: context, Commented: at.commented, BesideName: at.besideName,
	})
}

// Entry scans a value that has a name: a ConfigMap's entry, a variable or an annotation. Every Path starts with
// that name, unless more keys follow than are kept.
func Entry(name, value string) []Value { return entry(name, value, false) }

// SecretEntry is Entry for a Secret's value. One that is a single line is a value from end to end, whatever its name.
func SecretEntry(name, value string) []Value { return entry(name, value, isOneValue(value)) }

func entry(name, value string, inValue bool) []Value {
	var s scanner
	at := scanPosition{keys: [...]string{3: name}, known: 1, line: 1, file: strings.ToLower(name), inValue: inValue}
	s.assign(at, Assignment, value)
	s.patterns(at, name, value)
	return s.finish()
}

// isOneValue is false for text of several lines, and for JSON, whose keys are keys beyond doubt.
func isOneValue(text string) bool {
	text = strings.TrimSpace(text)
	return !strings.Contains(text, "\n") && (!strings.HasPrefix(text, "{") || !jsontext.Value(text).IsValid())
}

// Words scans a command line. program is what runs it, where the words do not say. A Value's Line is its word's number.
func Words(program string, words []string) []Value {
	var s scanner
	s.arguments(program, words, func(i int) scanPosition { return scanPosition{line: i + 1, folded: true} })
	for i, word := range words {
		s.patternsIn(scanPosition{line: i + 1, folded: true}, word, 0)
	}
	return s.finish()
}

// assign scans the value of a key, which is the last of the position's path.
func (s *scanner) assign(at scanPosition, context Context, value string) {
	before := len(s.found)
	if !at.hinted() {
		s.document(at, value)
		return
	}
	inner := at
	whole := NamesCredential(at.key()) && isOneValue(value)
	inner.inValue = at.inValue || whole
	s.document(inner, value)
	value = strings.TrimSpace(value)
	if strings.Contains(value, "\n") {
		return
	}
	if whole && len(s.found) > before && s.found[before].Context != LoginFile && KindOf(value).Literal() {
		s.found = s.found[:before] // A generated password may have = and @ in it.
	}
	if slices.ContainsFunc(s.found[before:], func(v Value) bool { return v.Kind.Literal() }) {
		return
	}
	s.addAssigned(at, context, value)
}

// addAssigned is add for the value of a key, which may have a scheme or a user before the credential.
func (s *scanner) addAssigned(at scanPosition, context Context, value string) {
	scheme := authorization.FindStringSubmatch(value)
	pair := userAndPassword.FindStringSubmatch(value)
	switch {
	case scheme != nil:
		s.add(at, Header, scheme[1])
	case pair != nil && authKey.MatchString(at.key()):
		s.add(at, LoginFile, pair[1])
	default:
		s.add(at, context, value)
	}
}

// document scans text of any format.
func (s *scanner) document(at scanPosition, text string) {
	at.depth++
	if at.depth > deepestText || len(text) < len("a=b") {
		return
	}
	at.besideName = false
	described := isDescription(at.key())
	at.commented = at.commented || described
	if described && strings.Contains(text, "```") {
		return // It is a manual with examples. Providers' tokens are still found in it.
	}
	if s.loginFile(at, text) || !mayHoldCredential(text) || !strings.ContainsAny(text, "=: \t<@") {
		return
	}
	if !s.markup(at, text) && !s.structured(at, text) {
		at.code = strings.Contains(text, "\n") && codeLines.fits(text)
		s.lines(at, text)
	}
}
