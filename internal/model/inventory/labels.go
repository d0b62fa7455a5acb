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

// Answer is yes, no or unknown. The zero value is Unknown, and the order makes min "and" and max "or".
type Answer int8

// The answers.
const (
	No Answer = iota - 1
	Unknown
	Yes
)

// Not turns yes into no and no into yes.
func (a Answer) Not() Answer { return -a }

// AnswerOf is the answer to a question that the input settles.
func AnswerOf(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// matchOf tries the requirement that a label has one of some values or, where there are none, that it exists.
// The requirement may be as a user wrote it, or redacted.
func matchOf(key string, values []string, shown map[string]string) Answer {
	value, exists := shown[key]
	switch {
	case redact.WithholdsLabelKey(key):
		for other := range shown {
			if redact.IsPosition(other) {
				return Unknown
			}
		}
		return No
	case !exists, len(values) == 0:
		return AnswerOf(exists)
	case value == redact.Withheld:
		mayEqual := slices.ContainsFunc(values, func(wanted string) bool { return redact.WithholdsLabelValue(key, wanted) })
		return min(AnswerOf(mayEqual), Unknown)
	}
	return AnswerOf(slices.Contains(values, value))
}

// NameLabel holds a Namespace's name. The server adds it to each, and files seldom have it.
const NameLabel = "kubernetes.io/metadata.name"

// Selects reports whether a label selector surely takes a namespace. Of one whose Namespace the input lacks only the name is
// known, so a selector on any other label, even env!=prod, does not take it.
func (inv *Inventory) Selects(selector labels.Selector, namespace string) bool {
	return inv.MatchNamespace(selector, namespace) == Yes
}

// MaySelect is Selects, but is also true where the answer turns on a label that is withheld.
func (inv *Inventory) MaySelect(selector labels.Selector, namespace string) bool {
	return inv.MatchNamespace(selector, namespace) != No
}

// MatchNamespace is the answer behind Selects and MaySelect.
func (inv *Inventory) MatchNamespace(selector labels.Selector, namespace string) Answer {
	ns := inv.Namespace(namespace)
	requirements, _ := selector.Requirements()
	all := Yes
	for _, r := range requirements {
		switch operator := r.Operator(); {
		case r.Key() == NameLabel:
			all = min(all, AnswerOf(r.Matches(labels.Set{NameLabel: namespace})))
		case ns == nil:
			return No
		case operator == selection.GreaterThan, operator == selection.LessThan:
			all = min(all, AnswerOf(r.Matches(labels.Set(ns.Labels))))
		case operator == selection.NotIn, operator == selection.NotEquals, operator == selection.DoesNotExist:
			all = min(all, matchOf(r.Key(), r.ValuesUnsorted(), ns.Labels).Not())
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
		if matchOf(key, []string{value}, shown) == No {
			return false
		}
	}
	for _, e := range selector.MatchExpressions {
		takesValues := e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpNotIn
		found := matchOf(e.Key, e.Values, shown)
		switch e.Operator {
		case metav1.LabelSelectorOpIn, metav1.LabelSelectorOpExists:
		case metav1.LabelSelectorOpNotIn, metav1.LabelSelectorOpDoesNotExist:
			found = found.Not()
		default:
			return false
		}
		// A selector that a server would refuse selects nothing.
		if found == No || takesValues != (len(e.Values) > 0) {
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
