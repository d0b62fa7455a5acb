package initsettings

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

const systemNamespace = "kube-system"

// selectorFor finds the selector of one label that takes some namespaces, and the fewest others that have a team.
// So developers who edit only in staging are not expected in production.
func (c *cluster) selectorFor(held map[string]bool, teamOf func(namespace string) string) (selector string, selected []string) {
	all := slices.DeleteFunc(c.inv.NamespaceNames(), func(namespace string) bool { return teamOf(namespace) == "" || isSystem(namespace) })
	selected = all
	first := slices.Min(slices.Collect(maps.Keys(held)))
	for _, key := range slices.Sorted(maps.Keys(c.inv.NamespaceLabels(first))) {
		text := c.selectorOn(key, held)
		parsed, err := labels.Parse(text)
		if text == "" || err != nil {
			continue
		}
		taken := slices.DeleteFunc(slices.Clone(all), func(namespace string) bool { return !c.inv.Selects(parsed, namespace) })
		if len(taken) < len(selected) {
			selector = text
			selected = taken
		}
	}
	return selector, selected
}

// onlyHeld narrows a selector so that, of today's namespaces, it takes only those in which the access exists.
// It leaves the others out by name, which keeps it open to later namespaces, unless they are the greater part.
func (c *cluster) onlyHeld(selector string, held map[string]bool, teamOf func(namespace string) string) string {
	parsed, _ := labels.Parse(selector) // selectorFor has checked it.
	// The cluster's own credentials lie in kube-system, which files seldom mention.
	namespaces := lists.SortedSet(append(c.inv.NamespaceNames(), systemNamespace))
	var lacking []string
	for _, namespace := range namespaces {
		if !held[namespace] && teamOf(namespace) != "" && c.inv.Selects(parsed, namespace) {
			lacking = append(lacking, namespace)
		}
	}
	const alwaysListed = 10
	var byName string
	switch {
	case len(lacking) == 0:
		return selector
	case len(lacking) == 1:
		byName = inventory.NameLabel + "!=" + lacking[0]
	case len(lacking) <= max(len(held), alwaysListed):
		byName = inventory.NameLabel + " notin (" + strings.Join(lacking, ",") + ")"
	default:
		byName = inventory.NameLabel + " in (" + strings.Join(slices.Sorted(maps.Keys(held)), ",") + ")"
	}
	return strings.TrimPrefix(selector+","+byName, ",")
}

// selectorOn is empty where the label is missing from one of the namespaces, or does not sort them into a few classes.
func (c *cluster) selectorOn(key string, held map[string]bool) string {
	const mostClasses = 3
	found := map[string]bool{}
	for namespace := range held {
		found[c.inv.NamespaceLabels(namespace)[key]] = true
	}
	values := slices.Sorted(maps.Keys(found))
	switch {
	// A label with another value in each namespace only lists them, and would leave out the next team.
	case found[""], len(values) > mostClasses, len(values) == len(held), isStandard(key), key == c.owners.Label:
		return ""
	case len(values) == 1:
		return key + "=" + values[0]
	}
	return key + " in (" + strings.Join(values, ",") + ")"
}
