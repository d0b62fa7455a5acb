package inventory

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// Policy is what decides whether a ValidatingAdmissionPolicy refuses a request. Its messages are not kept.
type Policy struct {
	Entry `json:",embed"`
	// Rules is nil for a policy that can close no route, or that may hold a credential.
	Rules *PolicyRules `json:"rules,omitempty"`
}

// PolicyRules holds a policy's expressions, and the requests that they are for.
type PolicyRules struct {
	Match admissionv1.MatchResources `json:"match"`
	// IgnoresFailure is set where a request passes if an expression fails.
	IgnoresFailure bool                   `json:"ignoresFailure,omitzero"`
	Params         *admissionv1.ParamKind `json:"params,omitempty"`
	Variables      []admissionv1.Variable `json:"variables,omitempty"`
	Conditions     []string               `json:"conditions,omitempty"`
	Validations    []string               `json:"validations"`
}

// PolicyBinding is a ValidatingAdmissionPolicyBinding.
type PolicyBinding struct {
	Entry `json:",embed"`
	// Denies is nil for a binding that only audits or warns, or that may hold a credential.
	Denies *Denial `json:"denies,omitempty"`
}

// Denial says for which requests a binding enforces a policy.
type Denial struct {
	Policy string                      `json:"policy"`
	Match  *admissionv1.MatchResources `json:"match,omitempty"`
	// HasParams is set where it gives the policy parameters, and AllParams where those are all in the request's namespace.
	HasParams bool `json:"hasParams,omitzero"`
	AllParams bool `json:"allParams,omitzero"`
	// NeedsParams is set where it refuses a request for which there is no parameter.
	NeedsParams bool `json:"needsParams,omitzero"`
}

// RulesOf is nil for a policy that can close no route.
func RulesOf(spec *admissionv1.ValidatingAdmissionPolicySpec) *PolicyRules {
	if spec.MatchConstraints == nil {
		return nil
	}
	rules := &PolicyRules{
		Match:          *spec.MatchConstraints,
		IgnoresFailure: spec.FailurePolicy != nil && *spec.FailurePolicy != admissionv1.Fail,
		Params:         spec.ParamKind,
		Variables:      spec.Variables,
	}
	for _, condition := range spec.MatchConditions {
		rules.Conditions = append(rules.Conditions, condition.Expression)
	}
	// A caller may make these further expressions fail, for instance by their cost.
	hasFurtherExpressions := len(spec.AuditAnnotations) > 0
	for _, validation := range spec.Validations {
		rules.Validations = append(rules.Validations, validation.Expression)
		hasFurtherExpressions = hasFurtherExpressions || validation.MessageExpression != ""
	}
	if rules.IgnoresFailure && hasFurtherExpressions {
		return nil
	}
	return rules
}

// DenialOf is nil for a binding that refuses nothing. A server does not accept one that both denies and warns.
func DenialOf(spec *admissionv1.ValidatingAdmissionPolicyBindingSpec) *Denial {
	if !slices.Contains(spec.ValidationActions, admissionv1.Deny) || slices.Contains(spec.ValidationActions, admissionv1.Warn) {
		return nil
	}
	denial := &Denial{Policy: spec.PolicyName, Match: spec.MatchResources}
	if ref := spec.ParamRef; ref != nil {
		denial.HasParams = true
		denial.AllParams = ref.Name == "" && ref.Namespace == "" && ref.Selector != nil && len(ref.Selector.MatchLabels)+len(ref.Selector.MatchExpressions) == 0
		denial.NeedsParams = ref.ParameterNotFoundAction != nil && *ref.ParameterNotFoundAction == admissionv1.DenyAction
	}
	return denial
}
