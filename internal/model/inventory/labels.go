package inventory

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"secret-audit/internal/util/redact"
)

// The labels and selectors of an Inventory have been through redact.Labels, so two that look alike may differ.
// Whether a selector takes an object is therefore yes, no or unknown. Unknown opens a route, and accepts no access.

// match is ordered so that min is "and".
type match uint8

const (
	noMatch match = iota
	unknownMatch
	sureMatch
)

func matchIf(holds bool) match {
	if holds {
		return sureMatch
	}
	return noMatch
}

// matchOf tries the requirement that a label has one of some values or, where there are none, that it exists.
// The requirement may be as a user wrote it, or redacted.
func matchOf(key string, values []string, shown map[string]string) match {
	value, exists := shown[key]
	switch {
	case redact.WithholdsLabelKey(key):
		for other := range shown {
			if redact.IsPosition(other) {
				return unknownMatch
			}
		}
		return noMatch
	case !exists, len(values) == 0:
		return matchIf(exists)
	case value == redact.Withheld:
		mayEqual := slices.ContainsFunc(values, func(wanted string) bool { return redact.WithholdsLabelValue(key, wanted) })
		return min(matchIf(mayEqual), unknownMatch)
	}
	return matchIf(slices.Contains(values, value))
}

// Selects reports whether a label selector surely takes a namespace. Of one whose Namespace the input lacks only the name is
// known, so a selector on any other label, even env!=prod, does not take it.
func (inv *Inventory) Selects(selector labels.Selector, namespace string) bool {
	return inv.matchNamespace(selector, namespace) == sureMatch
}

// MaySelect is Selects, but is also true where the answer turns on a label that is withheld.
func (inv *Inventory) MaySelect(selector labels.Selector, namespace string) bool {
	return inv.matchNamespace(selector, namespace) != noMatch
}

func (inv *Inventory) matchNamespace(selector labels.Selector, namespace string) match {
	const nameLabel = "kubernetes.io/metadata.name" // The server adds it, and files seldom have it.
	ns := inv.Namespace(namespace)
	requirements, _ := selector.Requirements()
	all := sureMatch
	for _, r := range requirements {
		switch operator := r.Operator(); {
		case r.Key() == nameLabel:
			all = min(all, matchIf(r.Matches(labels.Set{nameLabel: namespace})))
		case ns == nil:
			return noMatch
		case operator == selection.GreaterThan, operator == selection.LessThan:
			all = min(all, matchIf(r.Matches(labels.Set(ns.Labels))))
		case operator == selection.NotIn, operator == selection.NotEquals, operator == selection.DoesNotExist:
			all = min(all, sureMatch-matchOf(r.Key(), r.ValuesUnsorted(), ns.Labels))
		default:
			all = min(all, matchOf(r.Key(), r.ValuesUnsorted(), ns.Labels))
		}
	}
	return all
}

// MayAggregate reports whether one of the role's selectors takes another role, or may where a label is withheld.
func (r *Role) MayAggregate(other *Role) bool {
	return slices.ContainsFunc(r.Selectors, func(selector metav1.LabelSelector) bool { return mayMatch(&selector, other.Labels) })
}

func mayMatch(selector *metav1.LabelSelector, shown map[string]string) bool {
	for key, value := range selector.MatchLabels {
		if _, exists := shown[key]; !exists && !redact.IsPosition(key) {
			return false // Most roles end here, before the slower test.
		}
		if matchOf(key, []string{value}, shown) == noMatch {
			return false
		}
	}
	for _, e := range selector.MatchExpressions {
		takesValues := e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpNotIn
		found := matchOf(e.Key, e.Values, shown)
		switch e.Operator {
		case metav1.LabelSelectorOpIn, metav1.LabelSelectorOpExists:
		case metav1.LabelSelectorOpNotIn, metav1.LabelSelectorOpDoesNotExist:
			found = sureMatch - found
		default:
			return false
		}
		// A selector that a server would refuse selects nothing.
		if found == noMatch || takesValues != (len(e.Values) > 0) {
			return false
		}
	}
	return true
}

// RedactSelectors does to selectors, in place, what redact.Labels does to labels.
func RedactSelectors(selectors []metav1.LabelSelector) {
	for i := range selectors {
		selector := &selectors[i]
		selector.MatchLabels = redact.Labels(selector.MatchLabels)
		for j := range selector.MatchExpressions {
			e := &selector.MatchExpressions[j]
			for k, value := range e.Values {
				e.Values[k] = redact.LabelValue(e.Key, value)
			}
			e.Key = redact.LabelKey(e.Key, j)
			e.Operator = metav1.LabelSelectorOperator(redact.Name(string(e.Operator), redact.Withheld))
		}
	}
}
