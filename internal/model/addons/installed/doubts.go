package installed

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// doubt says why a setting is unknown. In it, {setting} is the setting as its add-on's users know it.
// A route that rests on an unknown setting is conditional, and its condition ends with the doubt.
type doubt string

const (
	noController      doubt = "the input lacks the controller"
	noConfigMap       doubt = "the ConfigMap with {setting} was not read"
	noSecret          doubt = "the Secret with {setting} was not read"
	noLabels          doubt = "the input lacks the namespace's labels"
	noVersion         doubt = "its image does not show its version"
	looseVersion      doubt = "its image's tag names no one release"
	variableElsewhere doubt = "{setting} may come from a variable whose value was not read"
	notKept           doubt = "{setting} has a placeholder, or a value that was not understood or might be a credential"
	notInSnapshot     doubt = "the snapshot does not record {setting}"
	badSelector       doubt = "a selector in {setting} is not valid"
)

// whyUnknown gives the reason, in brackets, why the case's clauses are undecided in a namespace.
func (s *site) whyUnknown(namespace string) string {
	var names []string
	for _, clause := range s.in.When {
		terms := clause.Terms()
		if s.clause(terms, namespace) != inventory.Unknown {
			continue
		}
		for _, term := range terms {
			if s.term(term, terms, namespace) == inventory.Unknown {
				names = append(names, term.Name)
			}
		}
	}
	return s.because(names...)
}

// because ends a condition with the first reason why one of some settings is unknown, in brackets.
// It is empty where the add-on itself is not shown, since the condition says that already.
func (s *site) because(names ...string) string {
	if !s.shown {
		return ""
	}
	for _, name := range names {
		if why := s.doubtOf(name); why != "" {
			return " (" + strings.ReplaceAll(string(why), "{setting}", s.shownName(name)) + ")"
		}
	}
	return ""
}

// doubtOf is empty for a setting that is known for every namespace.
func (s *site) doubtOf(name string) doubt {
	if name == addons.Home && s.home == "" {
		return noController
	}
	values, why := s.read(name)
	if slices.Contains(values, addons.Unknown) {
		return why
	}
	form := s.Settings[name].As
	var needsLabels doubt
	for _, item := range values {
		pattern, _ := form.Excludes(item)
		if _, err := form.Match(pattern, ""); err != nil {
			return doubt("a pattern in {setting} " + err.Error())
		}
		if form == addons.Selectors && !form.MatchesAll(item) {
			needsLabels = noLabels
			if _, err := labels.Parse(item); err != nil {
				return badSelector
			}
		}
	}
	return needsLabels
}

// shownName names a setting by one of its sources.
func (s *site) shownName(name string) string {
	setting := s.Settings[name]
	switch {
	case setting.OfVersion():
		return "its version"
	case len(setting.Fields) > 0:
		return strings.ReplaceAll(setting.Fields[0], "[]", "")
	}
	return cmp.Or(setting.Key, setting.Flag, setting.Env, setting.Annotation, setting.Label, name)
}

// allOf joins the conditions that are not empty.
func allOf(conditions ...string) string {
	return strings.Join(slices.DeleteFunc(conditions, func(condition string) bool { return condition == "" }), ", and ")
}
