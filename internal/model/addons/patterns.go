package addons

import (
	"errors"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/gobwas/glob"

	"secret-audit/internal/util/cache"
)

// Form says how the items of a list are matched with a name. Each uses the library of the add-ons that have that syntax.
type Form string

// The forms. In each, * alone matches every name.
const (
	// Globs is the default. It is as plain-globs, and an item that starts with ! excludes what it matches.
	Globs Form = "globs"
	// PlainGlobs are patterns with *, ?, [a-c] and {a,b}. An item between slashes is a .NET expression that matches anywhere in a name.
	PlainGlobs Form = "plain-globs"
	// Regexes are Go's regular expressions, which match anywhere in a name.
	Regexes Form = "regexes"
	// WholeRegexes are Go's regular expressions, which must match all of a name.
	WholeRegexes Form = "whole-regexes"
	// AnchoredRegexes are Go's regular expressions with ^ and $ added and no brackets, so a|b matches what starts with a or ends with b.
	AnchoredRegexes Form = "anchored-regexes"
	// PrefixRegexes are regular expressions that match at the start of a name, as with Python's re.match.
	PrefixRegexes Form = "prefix-regexes"
	// DotNetRegexes are .NET's regular expressions, whose first match must be the whole name.
	DotNetRegexes Form = "dotnet-regexes"
	// Selectors are label selectors for namespaces.
	Selectors Form = "selectors"
	// Names are the exact names of objects.
	Names Form = "names"
	// Keys are the exact keys of entries in an outside store.
	Keys Form = "keys"
)

var forms = []Form{Globs, PlainGlobs, Regexes, WholeRegexes, AnchoredRegexes, PrefixRegexes, DotNetRegexes, Selectors, Names, Keys}

// The errors of Match. They quote no pattern, since reports show them.
var (
	errInvalid = errors.New("does not compile")
	errSlow    = errors.New("takes too long to match")
)

// matchTimeout bounds one match of a .NET expression, which may backtrack without end.
const matchTimeout = time.Second

type matcher func(name string) (bool, error)

type formAndPattern struct {
	form    Form
	pattern string
}

// compiledPatterns holds a matcher for each formAndPattern, and a regular expression for each Expression.
var compiledPatterns cache.Shared

// Match tries a pattern on a name. An error means that the answer is unknown.
func (f Form) Match(pattern, name string) (bool, error) {
	match := cache.Once(&compiledPatterns, formAndPattern{f, pattern}, func() matcher { return f.compile(pattern) })
	return match(name)
}

// MatchesAll reports whether a pattern is one of the usual ways to write every name.
func (f Form) MatchesAll(pattern string) bool {
	if expression, ok := betweenSlashes(pattern); ok && f.isGlob() {
		pattern = expression
	} else if f.isGlob() {
		return pattern != "" && strings.Trim(pattern, "*") == ""
	}
	body := strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$")
	return pattern == "*" || body == ".*" || body == ".+"
}

// Excludes gives the pattern of the names that an item takes out of its list, if it does so.
func (f Form) Excludes(item string) (pattern string, excludes bool) {
	if f != "" && f != Globs {
		return item, false
	}
	return strings.CutPrefix(item, "!")
}

func (f Form) isGlob() bool { return f == "" || f == Globs || f == PlainGlobs }

func betweenSlashes(pattern string) (string, bool) {
	if len(pattern) < 2 || pattern[0] != '/' || pattern[len(pattern)-1] != '/' {
		return "", false
	}
	return pattern[1 : len(pattern)-1], true
}

func (f Form) compile(pattern string) matcher {
	if f.MatchesAll(pattern) {
		return func(string) (bool, error) { return true, nil }
	}
	switch f {
	case Regexes:
		return goExpression(pattern)
	case WholeRegexes:
		return goExpression("^(?s:" + pattern + ")$")
	case AnchoredRegexes:
		return goExpression("^" + strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "$") + "$")
	case PrefixRegexes:
		return goExpression("^(?:" + pattern + ")")
	case DotNetRegexes:
		return dotNetExpression(pattern, true)
	case Selectors, Names, Keys:
		return func(name string) (bool, error) { return name == pattern, nil }
	}
	if expression, ok := betweenSlashes(pattern); ok {
		return dotNetExpression(expression, false)
	}
	compiled, err := glob.Compile(pattern)
	if err != nil {
		return invalid
	}
	return func(name string) (bool, error) { return compiled.Match(name), nil }
}

func invalid(string) (bool, error) { return false, errInvalid }

func goExpression(pattern string) matcher {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return invalid
	}
	return func(name string) (bool, error) { return compiled.MatchString(name), nil }
}

// dotNetExpression gives up for good after one timeout, or a cluster's every namespace would cost another.
func dotNetExpression(pattern string, whole bool) matcher {
	compiled, err := regexp2.Compile(pattern, regexp2.None)
	if err != nil {
		return invalid
	}
	compiled.MatchTimeout = matchTimeout
	var slow atomic.Bool
	return func(name string) (bool, error) {
		if slow.Load() {
			return false, errSlow
		}
		match, err := compiled.FindStringMatch(name)
		if err != nil {
			slow.Store(true)
			return false, errSlow
		}
		return match != nil && (!whole || match.String() == name), nil
	}
}
