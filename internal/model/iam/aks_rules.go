package iam

import (
	"maps"
	"path"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
)

const managedClusters = "microsoft.containerservice/managedclusters/"

// azurePermission is one block of a role's definition.
type azurePermission struct {
	Actions        []string `yaml:"actions"`
	NotActions     []string `yaml:"notActions"`
	DataActions    []string `yaml:"dataActions"`
	NotDataActions []string `yaml:"notDataActions"`
	Condition      string   `yaml:"condition"`
}

type azureRole struct {
	name   string
	blocks []azurePermission
	// prefix goes before each operation. The data file leaves it out.
	prefix string
}

func (r *azureRole) matches(patterns []string, operation string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return ident.Glob(strings.ToLower(r.prefix+pattern), managedClusters+strings.ToLower(operation))
	})
}

// may is about an operation on the cluster as a resource of Azure.
func (r *azureRole) may(operation string) bool {
	return slices.ContainsFunc(r.blocks, func(b azurePermission) bool {
		return r.matches(b.Actions, operation) && !r.matches(b.NotActions, operation)
	})
}

// allows is about a data action, which stands for requests to the API server.
func (r *azureRole) allows(operation string) bool {
	return slices.ContainsFunc(r.blocks, func(b azurePermission) bool {
		return r.matches(b.DataActions, operation) && !r.matches(b.NotDataActions, operation)
	})
}

// azureVerbs has the verbs that AKS' authorizer, Guard, checks as each action.
var azureVerbs = []struct {
	action string
	verbs  []string
	// only lists the resources that have the action, where not all do.
	only string
}{
	{"read", []string{"get", "list", "watch"}, ""},
	{"write", []string{"create", "update", "patch"}, ""},
	{"delete", []string{"delete", "deletecollection"}, ""},
	{"bind/action", []string{"bind"}, "roles clusterroles"},
	{"escalate/action", []string{"escalate"}, "roles clusterroles"},
	{"impersonate/action", []string{"impersonate"}, "users groups serviceaccounts"},
}

// Guard checks a subresource as the resource that it belongs to, apart from pods/exec.
var azureSubresources = map[string][]string{
	"pods":            {"pods/ephemeralcontainers"},
	"nodes":           {"nodes/proxy"},
	"serviceaccounts": {"serviceaccounts/token"},
	"namespaces":      {"namespaces/status", "namespaces/finalize"},
}

func (r *azureRole) rules() []inventory.PolicyRule {
	if slices.ContainsFunc(r.blocks, func(b azurePermission) bool { return len(b.NotDataActions) == 0 && r.matches(b.DataActions, "*") }) {
		return []inventory.PolicyRule{inventory.EveryRight}
	}
	var rules []inventory.PolicyRule
	add := func(group, operation string, resources ...string) {
		var verbs []string
		for _, v := range azureVerbs {
			if (v.only == "" || slices.Contains(strings.Fields(v.only), resources[0])) && r.allows(operation+"/"+v.action) {
				verbs = append(verbs, v.verbs...)
			}
		}
		if len(verbs) > 0 {
			rules = append(rules, inventory.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: verbs})
		}
	}
	for _, written := range slices.Sorted(maps.Keys(vendorRoles().Resources)) {
		for resource := range strings.FieldsSeq(vendorRoles().Resources[written]) {
			group := apiGroup(written)
			add(group, path.Join(group, resource), append([]string{resource}, azureSubresources[resource]...)...)
		}
	}
	add(inventory.CustomGroups, "customresources", "*")
	// Whether pods/read lets a viewer attach over a WebSocket is not confirmed, so only a writer is taken to.
	if r.allows("pods/write") {
		rules = append(rules, rule("", "pods/attach", "create", "get"))
	}
	if r.allows("pods/exec/action") {
		rules = append(rules, rule("", "pods/exec", "create", "get"))
	}
	if r.allows("serviceaccounts/token/action") && !r.allows("serviceaccounts/write") {
		rules = append(rules, rule("", "serviceaccounts/token", "create"))
	}
	return rules
}

// builtinAzureRole is nil for a role that is unknown.
func builtinAzureRole(id string) *azureRole {
	for _, entry := range vendorRoles().AKS {
		if name, found := entry.Roles[id]; found {
			return &azureRole{name: name, blocks: []azurePermission{entry.Permissions}, prefix: managedClusters}
		}
	}
	if vendorRoles().harmless[id] {
		return &azureRole{}
	}
	return nil
}
