package installed

import (
	"cmp"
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
	values, _ := s.read(name)
	return values
}

// read is values, with the reason why some of them are unknown.
func (s *site) read(name string) ([]string, doubt) {
	setting, ok := s.Settings[name]
	if !ok {
		return nil, ""
	}
	values, set, why := s.written(name, &setting)
	switch {
	case len(values) > 0, set && setting.IsSwitch():
		return values, why
	case setting.Otherwise != "":
		return s.read(setting.Otherwise)
	case strings.Contains(setting.Default, "{home}") && s.home == "":
		return notShown, noController
	case setting.Default == "":
		return nil, ""
	case setting.IsSwitch():
		return setting.Keep(setting.Default), ""
	}
	filled := strings.ReplaceAll(setting.Default, "{home}", s.home)
	if s.object != nil {
		filled = strings.NewReplacer("{name}", s.object.ID.Name, "{namespace}", s.object.ID.Namespace).Replace(filled)
	}
	return []string{filled}, ""
}

// written reads a setting from its sources, without its default. set is true where a source sets it, or may.
func (s *site) written(name string, setting *addons.Setting) (values []string, set bool, why doubt) {
	if setting.OfVersion() && s.controller != nil && s.controller.Version != "" {
		return setting.InVersion(s.controller.Version), true, looseVersion
	}
	configMap, exists := s.configMap(name)
	for _, fields := range []*inventory.AddonFields{s.object, s.joined, s.controller, configMap} {
		if fields != nil && !set {
			values, set = fields.Values[name]
		}
	}
	unreadVariable := s.controller != nil && slices.Contains(s.controller.Unread, name)
	switch {
	case setting.IsSwitch() && slices.Contains(values, addons.On):
		return values, true, ""
	case s.unsought(name, setting, configMap):
		return append(slices.Clip(values), addons.Unknown), true, notInSnapshot
	case unreadVariable && set:
		return values, true, variableElsewhere
	case unreadVariable:
		return notShown, true, variableElsewhere
	case set:
		return values, true, notKept
	case setting.Versions != "" && s.controller == nil:
		return nil, false, "" // A flaw is that of a running program.
	case setting.OfVersion() && s.controller != nil:
		return notShown, true, noVersion
	case setting.OfVersion(), setting.OfController() && !s.shown:
		return notShown, true, noController
	case s.controller != nil && !exists:
		return notShown, true, noConfigMap
	case s.unseenSecret && slices.Contains(setting.Of, kinds.Secret):
		return notShown, true, noSecret
	}
	return nil, false, ""
}

// unsought reports whether the input is a snapshot whose writer did not look in one of the setting's sources.
func (s *site) unsought(name string, setting *addons.Setting, configMap *inventory.AddonFields) bool {
	for _, object := range []*inventory.AddonFields{s.object, s.joined} {
		if object != nil && len(setting.Of) > 0 && addons.Sources(object.Sought).Lack(name, setting, addons.KindOf(object.ID)) {
			return true
		}
	}
	holder := cmp.Or(s.controller, configMap)
	if holder == nil && setting.Versions != "" && len(s.workloads) > 0 {
		holder = s.workloads[0] // The writer may not have told this controller from the add-on's other workloads.
	}
	return holder != nil && addons.Sources(holder.Sought).Lack(name, setting, "")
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

// one is the first value of a setting. It is empty where that is not set, and addons.Unknown where it is not shown.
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
		if all = min(all, s.clause(clause.Terms(), namespace)); all == inventory.No {
			break
		}
	}
	return all
}

func (s *site) clause(terms []addons.Term, namespace string) inventory.Answer {
	some := inventory.No
	for _, term := range terms {
		got := s.term(term, terms, namespace)
		if term.Not {
			got = got.Not()
		}
		some = max(some, got)
	}
	return some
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
	case len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return value != addons.Unknown }):
		return inventory.Unknown
	case setting.IsSwitch(), setting.As == addons.Names, setting.As == addons.Keys:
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
	included, excluded := inventory.No, inventory.No
	for _, item := range items {
		pattern, excludes := form.Excludes(item)
		if excludes && namespace == "" {
			return inventory.No
		}
		if excludes {
			excluded = max(excluded, s.fits(form, pattern, namespace))
			pattern = ident.Any
		}
		included = max(included, s.fits(form, pattern, namespace))
	}
	return min(included, excluded.Not())
}

func (s *site) fits(form addons.Form, item, namespace string) inventory.Answer {
	switch {
	case item == addons.Unknown:
		return inventory.Unknown
	case form.MatchesAll(item):
		return inventory.Yes
	case form == addons.Selectors:
		return s.selects(item, namespace)
	}
	matches, err := form.Match(item, namespace)
	if err != nil {
		return inventory.Unknown
	}
	return inventory.AnswerOf(matches && namespace != "")
}

func (s *site) selects(text, namespace string) inventory.Answer {
	selector, err := labels.Parse(text)
	if err != nil {
		return inventory.Unknown
	}
	if namespace == "" {
		return inventory.No
	}
	inv := s.cluster.inv
	requirements, _ := selector.Requirements()
	byLabel := slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != inventory.NameLabel })
	if byLabel && inv.Namespace(namespace) == nil {
		return inventory.Unknown
	}
	return inv.MatchNamespace(selector, namespace)
}
