package iam

import (
	"slices"
	"strings"

	"secret-audit/internal/model/inventory"
)

// googleVerbs has the requests that each ordinary permission allows. Google has none for watch and patch.
var googleVerbs = map[string][]string{
	"get": {"get"}, "list": {"list", "watch"}, "create": {"create"}, "update": {"update", "patch"}, "delete": {"delete"},
	"bind": {"bind"}, "escalate": {"escalate"},
}

// googleSpecial has the permissions that stand for a subresource, or for another resource than their own.
var googleSpecial = map[string][]inventory.PolicyRule{
	"pods.exec":                   {rule("", "pods/exec", "create", "get")},
	"pods.attach":                 {rule("", "pods/attach", "create", "get")},
	"nodes.proxy":                 {rule("", "nodes/proxy", "create", "get")},
	"serviceAccounts.createToken": {rule("", "serviceaccounts/token", "create")},
	"namespaces.updateStatus":     {rule("", "namespaces/status", "update", "patch")},
	"namespaces.finalize":         {rule("", "namespaces/finalize", "update")},
	"clusters.impersonate":        {{APIGroups: []string{""}, Resources: []string{"users", "groups", "serviceaccounts"}, Verbs: []string{"impersonate"}}},
	"certificateSigningRequests.approve": {
		rule("certificates.k8s.io", "certificatesigningrequests/approval", "update"), rule("certificates.k8s.io", "signers", "approve"),
	},
}

// googleRules gives a rule for each resource of some permissions, which are written container.RESOURCE.VERB.
func googleRules(permissions []string) []inventory.PolicyRule {
	groups := map[string]string{}
	for group, resources := range vendorRoles().Resources {
		for resource := range strings.FieldsSeq(resources) {
			groups[resource] = apiGroup(group)
		}
	}
	var rules, special []inventory.PolicyRule
	for _, permission := range permissions {
		permission, ofGKE := strings.CutPrefix(permission, "container.")
		if !ofGKE {
			continue
		}
		special = append(special, googleSpecial[permission]...)
		resource, verb, _ := strings.Cut(permission, ".")
		resource = strings.ToLower(resource)
		group, matters := groups[resource]
		if resource == "thirdpartyobjects" {
			group, resource, matters = inventory.CustomGroups, "*", true
		}
		if !matters || googleVerbs[verb] == nil {
			continue
		}
		if i := slices.IndexFunc(rules, func(r inventory.PolicyRule) bool { return r.Resources[0] == resource }); i >= 0 {
			rules[i].Verbs = slices.Concat(rules[i].Verbs, googleVerbs[verb])
		} else {
			rules = append(rules, rule(group, resource, googleVerbs[verb]...))
		}
	}
	return append(rules, special...)
}
