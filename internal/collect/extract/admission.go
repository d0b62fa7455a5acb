package extract

import (
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/redact"
)

// A policy or a binding that is not understood is kept with no rules, and so closes no route.

func policyOf(o *decode.Object, e inventory.Entry) inventory.Policy {
	policy := inventory.Policy{Entry: e}
	var object admissionv1.ValidatingAdmissionPolicy
	if decodeAdmission(o, &object) {
		if rules := inventory.RulesOf(&object.Spec); holdsOnlyNames(rules) {
			policy.Rules = rules
		}
	}
	return policy
}

func policyBindingOf(o *decode.Object, e inventory.Entry) inventory.PolicyBinding {
	binding := inventory.PolicyBinding{Entry: e}
	var object admissionv1.ValidatingAdmissionPolicyBinding
	if decodeAdmission(o, &object) {
		if denial := inventory.DenialOf(&object.Spec); holdsOnlyNames(denial) {
			binding.Denies = denial
		}
	}
	return binding
}

// decodeAdmission decodes as a server does, to which the case of a field's name matters. Older versions are off by default.
func decodeAdmission(o *decode.Object, into any) bool {
	return o.Source.APIVersion == admissionv1.SchemeGroupVersion.String() && json.Unmarshal(o.Source.JSON, into) == nil
}

var (
	// word matches the runs of a JSON text that could be a credential, and not its escapes such as \n.
	word = regexp.MustCompile(`\\u[0-9a-f]{4}|\\.|[\w+=-]+`)
	// comparesCredential matches a literal that is compared with a field such as password.
	comparesCredential = regexp.MustCompile(`(?i)\.(\w*(password|passwd|token|api_?key))\s*(!=|==|in)\s*\[?\s*\\?['"][^'"\\]`)
)

// holdsOnlyNames reports whether nothing in what would be kept looks like a credential.
func holdsOnlyNames(kept any) bool {
	written, err := json.Marshal(kept)
	if err != nil || comparesCredential.Match(written) {
		return false
	}
	return !slices.ContainsFunc(word.FindAllString(string(written), -1), func(found string) bool {
		const shortestToken = 16
		return redact.ObjectName(found) != found || len(found) >= shortestToken && credentials.HasToken(found)
	})
}
