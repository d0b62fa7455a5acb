package admission

import (
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/redact"
)

// coversAction reports whether a match takes in every request of an action. A nil match, which a binding may have, does.
// The caller chooses an object's labels and most names, so a match that turns on those covers nothing for sure.
func coversAction(match *admissionv1.MatchResources, action Action, isBinding bool) bool {
	if match == nil {
		return true
	}
	attributes := action.attributes()
	matches := func(rule admissionv1.NamedRuleWithOperations) bool {
		return (&rules.Matcher{Rule: rule.RuleWithOperations, Attr: attributes}).Matches()
	}
	matchesAllNames := func(rule admissionv1.NamedRuleWithOperations) bool {
		return len(rule.ResourceNames) == 0 && matches(rule)
	}
	included := isBinding && len(match.ResourceRules) == 0 || slices.ContainsFunc(match.ResourceRules, matchesAllNames)
	return included && selectsAll(match.ObjectSelector) && !slices.ContainsFunc(match.ExcludeResourceRules, matches)
}

func selectsAll(selector *metav1.LabelSelector) bool {
	return selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0
}

// namespaceSelector joins those of a policy and its binding. It reports false for one that is not valid.
func namespaceSelector(matches ...*admissionv1.MatchResources) (labels.Requirements, bool) {
	var all labels.Requirements
	for _, match := range matches {
		if match == nil || selectsAll(match.NamespaceSelector) {
			continue
		}
		selector, err := metav1.LabelSelectorAsSelector(match.NamespaceSelector)
		if err != nil {
			return nil, false
		}
		requirements, _ := selector.Requirements()
		all = append(all, requirements...)
	}
	return all, true
}

// selects reports whether a namespace surely meets a requirement, in each form that the input has of it.
func selects(inv *inventory.Inventory, requirement *labels.Requirement, namespace string) bool {
	if requirement.Key() == inventory.NameLabel {
		if requirement.Operator() == selection.In { // Each guard asks this of each namespace.
			return slices.Contains(requirement.ValuesUnsorted(), namespace)
		}
		return requirement.Matches(labels.Set{inventory.NameLabel: namespace})
	}
	forms := inventory.Find(inv.Namespaces, ident.Object{Kind: kinds.Namespace, Name: namespace})
	return len(forms) > 0 && !slices.ContainsFunc(forms, func(form inventory.Namespace) bool {
		isWithheld := form.Labels[requirement.Key()] == redact.Withheld || slices.ContainsFunc(slices.Collect(maps.Keys(form.Labels)), redact.IsPosition)
		return isWithheld || !requirement.Matches(labels.Set(form.Labels))
	})
}

// paramsOf says what a binding gives its policy. It reports false where a request may pass for lack of a parameter.
func paramsOf(policy *inventory.PolicyRules, denial *inventory.Denial, action Action) (params, bool) {
	switch {
	case policy.Params != nil && policy.IgnoresFailure:
		return noParams, false
	case policy.Params == nil, !denial.HasParams:
		return noParams, true
	}
	isEveryPod := *policy.Params == admissionv1.ParamKind{APIVersion: "v1", Kind: kinds.Pod} && denial.AllParams
	if isEveryPod && slices.Contains([]Action{Exec, Attach, EditPod, AddContainer}, action) {
		return podParams, denial.NeedsParams
	}
	return unknownParams, denial.NeedsParams
}
