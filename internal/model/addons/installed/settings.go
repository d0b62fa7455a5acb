package installed

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

var notShown = []string{addons.Unknown}

// values is a setting at this site. It holds addons.Unknown where the input does not show it.
func (s *site) values(name string) []string {
	setting, ok := s.Settings[name]
	if !ok {
		return nil
	}
	values, set := s.written(name, &setting)
	switch {
	case len(values) > 0, set && setting.Is != "":
		return values
	case setting.Otherwise != "":
		return s.values(setting.Otherwise)
	case strings.Contains(setting.Default, "{home}") && s.home == "":
		return notShown
	case setting.Default == "":
		return nil
	case setting.Is != "":
		return setting.Keep(setting.Default)
	}
	filled := strings.ReplaceAll(setting.Default, "{home}", s.home)
	if s.object != nil {
		filled = strings.NewReplacer("{name}", s.object.ID.Name, "{namespace}", s.object.ID.Namespace).Replace(filled)
	}
	return []string{filled}
}

// written is a setting where one of its sources sets it, or may.
func (s *site) written(name string, setting *addons.Setting) (values []string, set bool) {
	configMap, exists := s.configMap(name)
	for _, fields := range []*inventory.AddonFields{s.object, s.joined, s.controller, configMap} {
		if fields == nil {
			continue
		}
		if values, set := fields.Values[name]; set {
			return values, true
		}
	}
	if setting.OfController() && !s.shown || s.controller != nil && !exists || s.unseenSecret && slices.Contains(setting.Of, kinds.Secret) {
		return notShown, true
	}
	return nil, false
}

// configMap is what was read of the ConfigMap that holds a setting. known is false where it may say anything.
func (s *site) configMap(name string) (fields *inventory.AddonFields, known bool) {
	setting := s.Settings[name]
	if setting.Key == "" {
		return nil, true
	}
	named := setting.ConfigMap
	if given := s.values(setting.ConfigMapFrom); len(given) > 0 {
		named = given[0]
	}
	if named == "" {
		return nil, true
	}
	at := scopeOf(named, s.home)
	id := ident.Object{Kind: kinds.ConfigMap, Namespace: at.Namespace, Name: at.Name}
	for _, fields := range s.objects[kinds.ConfigMap] {
		if fields.ID == id {
			return fields, true
		}
	}
	inv := s.cluster.inv
	return nil, len(inventory.Find(inv.ConfigMaps, id)) > 0 || named != addons.Unknown && inv.Listed(id.Kind, id.Namespace)
}

// one is a setting that names one thing. It is empty where that is not set, and addons.Unknown where it is not shown.
func (s *site) one(name string) string {
	if values := s.values(name); len(values) > 0 {
		return values[0]
	}
	return ""
}

// holds tries the case's clauses in a namespace. The empty one asks whether they hold in all.
func (s *site) holds(namespace string) inventory.Answer {
	all := inventory.Yes
	for _, clause := range s.in.When {
		terms, some := clause.Terms(), inventory.No
		for _, term := range terms {
			got := s.term(term, terms, namespace)
			if term.Not {
				got = inventory.Yes - got
			}
			some = max(some, got)
		}
		if all = min(all, some); all == inventory.No {
			break
		}
	}
	return all
}

func (s *site) term(term addons.Term, clause []addons.Term, namespace string) inventory.Answer {
	switch term.Name {
	case addons.Home:
		if s.home == "" {
			return inventory.Unknown
		}
		return inventory.AnswerOf(namespace == s.home)
	case addons.Beside:
		return inventory.AnswerOf(s.object != nil && namespace == s.object.ID.Namespace)
	case addons.Empty:
		return inventory.AnswerOf(!slices.ContainsFunc(clause, func(t addons.Term) bool { return len(s.values(t.Name)) > 0 }))
	}
	setting, values := s.Settings[term.Name], s.values(term.Name)
	switch {
	case slices.Equal(values, notShown):
		return inventory.Unknown
	case setting.Is != "", len(setting.Before) > 0, setting.As == addons.Names, setting.As == addons.Keys:
		return inventory.AnswerOf(len(values) > 0)
	case term.AtHome && s.home == "":
		return s.admits(setting.As, values, "")
	case term.AtHome:
		return s.admits(setting.As, values, s.home)
	case term.Not && namespace == "":
		return inventory.AnswerOf(len(values) > 0) // What is left out of some namespaces does not hold in all.
	}
	return s.admits(setting.As, values, namespace)
}

// admits tries a list on a namespace, or on all.
func (s *site) admits(form addons.Form, items []string, namespace string) inventory.Answer {
	best := inventory.No
	for _, item := range items {
		if excluded, ok := strings.CutPrefix(item, "!"); ok && form != addons.Selectors {
			if namespace == "" || ident.Glob(excluded, namespace) {
				return inventory.No
			}
			item = ident.Any
		}
		best = max(best, s.fits(form, item, namespace))
	}
	return best
}

func (s *site) fits(form addons.Form, item, namespace string) inventory.Answer {
	switch {
	case item == addons.Unknown:
		return inventory.Unknown
	case item == ident.Any, item == ".*":
		return inventory.Yes
	case namespace == "":
		return inventory.No
	case form == addons.Selectors:
		return s.selects(item, namespace)
	case form == addons.Regexes:
		return inventory.AnswerOf(addons.Expression(".*(?:" + item + ").*").Matches(namespace))
	case form == addons.WholeRegexes:
		return inventory.AnswerOf(addons.Expression(item).Matches(namespace))
	case len(item) > 2 && strings.HasPrefix(item, "/") && strings.HasSuffix(item, "/"):
		return s.fits(addons.Regexes, item[1:len(item)-1], namespace)
	}
	return inventory.AnswerOf(ident.Glob(item, namespace))
}

func (s *site) selects(text, namespace string) inventory.Answer {
	selector, err := labels.Parse(text)
	if err != nil {
		return inventory.No
	}
	inv := s.cluster.inv
	requirements, _ := selector.Requirements()
	byLabel := slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != inventory.NameLabel })
	if byLabel && inv.Namespace(namespace) == nil {
		return inventory.Unknown
	}
	set := labels.Set{inventory.NameLabel: namespace}
	maps.Copy(set, inv.NamespaceLabels(namespace))
	return inventory.AnswerOf(selector.Matches(set))
}
