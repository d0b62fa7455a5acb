package addons

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/redact"
)

// Setting is something that the input can show of an add-on. The first source that is set counts.
type Setting struct {
	// Flag and Env name a flag and an environment variable of the controller.
	Flag string `yaml:"flag"`
	Env  string `yaml:"env"`
	// AddsUp is set where a repeated flag adds to the list. Otherwise the last one counts.
	AddsUp bool `yaml:"addsUp"`
	// Key is in a ConfigMap beside the controller, which ConfigMap names, or else the setting that ConfigMapFrom names.
	Key           string `yaml:"key"`
	ConfigMap     string `yaml:"configMap"`
	ConfigMapFrom string `yaml:"configMapFrom"`
	// Path leads to the setting within the YAML that the key holds.
	Path string `yaml:"path"`
	// Versions makes a switch that is on for a controller with a published flaw, as in ">=0.20.2 <1.2.0 || 1.3.0".
	Versions string `yaml:"versions"`
	// Before makes a switch that is on when the controller's image lacks a change. It lists the first version with that
	// change in each line of releases that got it, oldest first.
	Before []string `yaml:"before"`

	// Of lists the kinds that have it, in Fields, an Annotation or a Label. In a field's path, [] is each item.
	Of         []Kind   `yaml:"of"`
	Fields     []string `yaml:"fields"`
	Annotation string   `yaml:"annotation"`
	Label      string   `yaml:"label"`
	// Where maps the names of neighbouring fields to expressions. A field counts only if one of those neighbours matches.
	Where map[string]Expression `yaml:"where"`
	// Part is a neighbouring field that narrows a key of an outside store to one property.
	Part string `yaml:"part"`
	// Store is a field of the list's item, whose name and kind stand in for a copy's Join for that item's keys.
	Store string `yaml:"store"`

	// Computed is set where the add-on's Reader gives it, for the kinds in Of or else for a controller.
	Computed bool `yaml:"computed"`

	// Default is its value when no source is set. It may hold {home} for the controller's namespace, and {name} and {namespace}
	// for the object's. Otherwise names another setting whose value is taken in place of Default.
	Default   string `yaml:"default"`
	Otherwise string `yaml:"otherwise"`
	// Blank is what an empty text stands for, where that differs from no text.
	Blank string `yaml:"blank"`

	// Is makes a switch, which is on when a value matches. Any other setting is a list, which is on when it is not empty.
	Is Expression `yaml:"is"`
	// Capture makes a list of its first group's matches. Without it, a text is cut at its commas, unless it is an item of a YAML list.
	Capture Expression `yaml:"capture"`
	// As says how the items of a list match a namespace.
	As Form `yaml:"as"`
}

// OfController reports whether the setting is read from a controller, or from a ConfigMap beside it.
func (s *Setting) OfController() bool { return s.Flag+s.Env+s.Key != "" || s.OfVersion() }

// IsSwitch reports whether the setting is on or off, and so no list.
func (s *Setting) IsSwitch() bool { return s.Is != "" || s.OfVersion() }

// What is kept of a setting beside its items.
const (
	// On is the one value of a switch that is on.
	On = "on"
	// Unknown stands for a value that is given elsewhere, or that is not kept because it might be a credential.
	Unknown = "?"
	// PartMark stands between a key and its property.
	PartMark = "#"
	// StoreMark stands between a key and a store of its own, which is written as NAME#KIND.
	StoreMark = PartMark + "@" + PartMark
	// UsualKind is the kind of such a store where the item gives none.
	UsualKind = "-"
)

// Expression is a regular expression in a data file.
type Expression string

// Compile is nil for an expression that is not valid.
func (e Expression) Compile() *regexp.Regexp {
	return cache.Once(&compiledPatterns, e, func() *regexp.Regexp {
		pattern, _ := regexp.Compile(string(e))
		return pattern
	})
}

// Matches reports whether the expression matches all of text.
func (e Expression) Matches(text string) bool {
	pattern := ("^(?s:" + e + ")$").Compile()
	return pattern != nil && pattern.MatchString(text)
}

// Keep turns the texts of a setting into what may be saved of them: whether a switch is on, or the items of a list.
// Keys are returned as they are, and the caller must not save those that are not Plain.
func (s *Setting) Keep(texts ...string) []string {
	var items []string
	for _, text := range texts {
		items = append(items, s.Cut(text, AtCommas)...)
	}
	return s.KeepItems(items)
}

// Cut takes a text apart with split, unless the setting takes its texts whole.
func (s *Setting) Cut(text string, split func(string) []string) []string {
	if s.Is != "" || s.Capture != "" || s.As == Selectors || s.As == Keys || isPlaceholder(text) {
		return []string{text}
	}
	return split(text)
}

// AtCommas cuts a list as add-ons cut a flag or an annotation: at every comma, even one within a pattern.
func AtCommas(list string) []string { return strings.Split(list, ",") }

// AtOuterCommas leaves whole a pattern such as {a,b}.
func AtOuterCommas(list string) []string {
	depth := 0
	items := strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '{', '[', '(':
			depth++
		case '}', ']', ')':
			depth--
		}
		return r == ',' && depth == 0
	})
	if len(items) == 0 {
		return []string{""}
	}
	return items
}

// KeepItems is Keep for texts that are not cut any further, such as the items of a YAML list.
func (s *Setting) KeepItems(texts []string) []string {
	kept := []string{}
	for _, text := range texts {
		for _, item := range s.items(cmp.Or(strings.TrimSpace(text), s.Blank)) {
			if item != Unknown || !slices.Contains(kept, Unknown) {
				kept = append(kept, item)
			}
		}
	}
	if s.IsSwitch() && slices.Contains(kept, On) {
		return []string{On}
	}
	return kept
}

func isPlaceholder(text string) bool { return text == Unknown || GivenElsewhere(text) }

// GivenElsewhere reports whether a text is filled in on its way to the cluster, or has been withheld.
func GivenElsewhere(text string) bool {
	return text == redact.Withheld || strings.Contains(text, "${") || strings.Contains(text, "$(")
}

// items is what one text adds to the setting.
func (s *Setting) items(text string) []string {
	switch {
	case isPlaceholder(text):
		return []string{Unknown}
	case s.Is != "" && s.Is.Matches(text):
		return []string{On}
	case s.IsSwitch():
		return nil
	}
	items := []string{text}
	if s.Capture != "" {
		items = nil
		for _, match := range s.Capture.Compile().FindAllStringSubmatch(text, -1) {
			items = append(items, strings.TrimSpace(match[1]))
		}
	}
	var kept []string
	for _, item := range items {
		switch {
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

// MatchesAny reports whether a name fits one of some patterns.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return ident.Glob(pattern, name) })
}
