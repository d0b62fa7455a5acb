package addons

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/redact"
)

// Setting is something that the input can show of an add-on. The first source that is set counts.
type Setting struct {
	// Flag and Env are the controller's.
	Flag string `yaml:"flag"`
	Env  string `yaml:"env"`
	// Key is in a ConfigMap beside the controller, which ConfigMap names, or else the setting that ConfigMapFrom names.
	Key           string `yaml:"key"`
	ConfigMap     string `yaml:"configMap"`
	ConfigMapFrom string `yaml:"configMapFrom"`
	// Before makes a switch that is on when the controller's image lacks a change. It lists the first version with that
	// change in each line of releases that got it, oldest first.
	Before []string `yaml:"before"`

	// Of lists the kinds that have it, in Fields, an Annotation or a Label. In a field's path, [] is each item.
	Of         []Kind   `yaml:"of"`
	Fields     []string `yaml:"fields"`
	Annotation string   `yaml:"annotation"`
	Label      string   `yaml:"label"`
	// Where keeps a field only if one of these fields beside it matches its expression.
	Where map[string]Expression `yaml:"where"`
	// Part is a field beside it, which narrows a key to one of its properties.
	Part string `yaml:"part"`

	// Default is its value when no source is set, with {home} and {name} for the controller's namespace and the object's name.
	// Otherwise names the setting that stands in for it then.
	Default   string `yaml:"default"`
	Otherwise string `yaml:"otherwise"`

	// Is makes a switch, which is on when a value matches. Any other setting is a list, which is on when it is not empty.
	Is Expression `yaml:"is"`
	// Capture makes a list of its first group's matches. Without it, a text is cut at its commas.
	Capture Expression `yaml:"capture"`
	As      Form       `yaml:"as"`
}

// OfController reports whether the setting is read from a controller, or from a ConfigMap beside it.
func (s *Setting) OfController() bool { return s.Flag+s.Env+s.Key != "" || len(s.Before) > 0 }

// Form says how the items of a list are matched with a namespace.
type Form string

// The forms. In each, * is every namespace.
const (
	// Globs is the default. An item between slashes is an expression, and one that starts with ! excludes.
	Globs Form = "globs"
	// Regexes match anywhere in a name, and WholeRegexes all of it.
	Regexes      Form = "regexes"
	WholeRegexes Form = "whole-regexes"
	Selectors    Form = "selectors"
	// Names and Keys are not matched with namespaces: they name objects, and entries of an outside store.
	Names Form = "names"
	Keys  Form = "keys"
)

// What is kept of a setting beside its items.
const (
	// On is the one value of a switch that is on.
	On = "on"
	// Unknown stands for a value that is given elsewhere, or that is not kept because it might be a credential.
	Unknown = "?"
	// PartMark stands between a key and its property.
	PartMark = "#"
)

// Expression is a regular expression in a data file.
type Expression string

var compiled sync.Map

// Compile is nil for an expression that is not valid.
func (e Expression) Compile() *regexp.Regexp {
	known, ok := compiled.Load(e)
	if !ok {
		pattern, _ := regexp.Compile(string(e))
		known, _ = compiled.LoadOrStore(e, pattern)
	}
	pattern, _ := known.(*regexp.Regexp)
	return pattern
}

// Matches reports whether the expression matches all of text.
func (e Expression) Matches(text string) bool {
	pattern := ("^(?s:" + e + ")$").Compile()
	return pattern != nil && pattern.MatchString(text)
}

// Keep turns the texts of a setting into what may be saved of them: whether a switch is on, or the items of a list.
// Keys are returned as they are, and the caller must not save those that are not Plain.
func (s *Setting) Keep(texts ...string) []string {
	kept := []string{}
	for _, text := range texts {
		text = strings.TrimSpace(text)
		switch {
		case text == Unknown, text == redact.Withheld, strings.Contains(text, "${"), strings.Contains(text, "$("):
			return []string{Unknown}
		case s.Is == "":
			kept = append(kept, s.items(text)...)
		case s.Is.Matches(text):
			return []string{On}
		}
	}
	return kept
}

func (s *Setting) items(text string) []string {
	var items []string
	switch {
	case s.Capture != "":
		for _, match := range s.Capture.Compile().FindAllStringSubmatch(text, -1) {
			items = append(items, match[1])
		}
	case s.As == Selectors, s.As == Keys:
		items = []string{text}
	default:
		items = strings.Split(text, ",")
	}
	var kept []string
	for _, item := range items {
		switch item = strings.TrimSpace(item); {
		case item == "":
		case s.As == Selectors && redact.WithholdsSelector(item):
			kept = append(kept, Unknown)
		case s.As == Keys || Plain(item):
			kept = append(kept, item)
		default:
			kept = append(kept, Unknown)
		}
	}
	return kept
}

// Plain reports whether text is a name or a pattern of names, and so no credential in the wrong field.
func Plain(text string) bool {
	const longestScrap = 5 // Such as the ends of a range, or the 01 of team-01.
	scraps := 0
	for alternative := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("|,/ ", r) }) {
		var names []string
		for word := range strings.FieldsFuncSeq(alternative, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if redact.IsName(word) {
				names = append(names, word)
			} else {
				scraps += len(word)
			}
		}
		// Symbols cut a generated password into pieces that each pass for an abbreviation.
		if len(names) > 1 && !redact.IsName(strings.Join(names, "-")) {
			return false
		}
	}
	return scraps <= longestScrap && !passwordSigns.MatchString(text)
}

// passwordSigns are what no name, glob, expression or selector has: odd symbols, and ! or $ inside a word.
var passwordSigns = regexp.MustCompile(`[#%&;<>~]|\w[!$^]+\w`)

// MatchesImage reports whether the repository of an image ends in one of some patterns.
func MatchesImage(patterns []string, repository string) bool {
	for _, pattern := range patterns {
		// Nearly every image differs from a pattern in its last part.
		end := pattern[strings.LastIndexByte(pattern, '*')+1:]
		if strings.HasSuffix(repository, end) && (ident.Glob(pattern, repository) || ident.Glob("*/"+pattern, repository)) {
			return true
		}
	}
	return false
}

// MatchesAny reports whether a name fits one of some patterns.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return ident.Glob(pattern, name) })
}
