package inventory

import (
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// The kinds that stand for a cloud's grants among the bindings and roles. No API server has them.
const (
	AWSAuthMapping      = "AWSAuthMapping"
	EKSAccessPolicy     = "EKSAccessPolicy"
	GoogleIAMBinding    = "GoogleIAMBinding"
	AzureRoleAssignment = "AzureRoleAssignment"
	CloudRole           = "CloudRole"
)

// IsCloudKind reports whether a kind stands for a cloud's grant or role.
func IsCloudKind(kind string) bool {
	return kind == AWSAuthMapping || kind == EKSAccessPolicy || kind == GoogleIAMBinding || kind == AzureRoleAssignment || kind == CloudRole
}

// CustomGroups stands, in a cloud's role, for every API group that is not built into Kubernetes.
const CustomGroups = "(custom)"

// Cloud is what the exports of a cloud's IAM say of the cluster.
type Cloud struct {
	// IgnoresAWSAuth is set for an EKS cluster that takes access entries alone.
	IgnoresAWSAuth bool           `json:"ignoresAWSAuth,omitzero"`
	Logins         []Login        `json:"logins,omitempty"`
	Grants         []CloudBinding `json:"grants,omitempty"`
	Roles          []Role         `json:"roles,omitempty"`
	// Notes say what the exports do not show.
	Notes []string `json:"notes,omitempty"`
}

// CloudBinding is a cloud's role as one principal holds it.
type CloudBinding struct {
	// Binding has no namespace.
	Binding Binding `json:"binding"`
	// Namespaces are patterns with *. There are none for a grant on the whole cluster.
	Namespaces []string `json:"namespaces,omitempty"`
}

// cloudBindings is the bindings and roles that the logins and the cloud's grants come to in the namespaces of the inventory.
func (inv *Inventory) cloudBindings() ([]Binding, []Role) {
	var bindings []Binding
	var roles []Role
	for _, login := range inv.LoginsInForce() {
		if login.Master != nil {
			bindings = append(bindings, login.mastersBinding())
		}
	}
	if len(bindings) > 0 {
		roles = append(roles, Role{Entry: Entry{ID: mastersRole, Observed: true}, Rules: []Rule{{PolicyRule: EveryRight}}})
	}
	if inv.Cloud == nil {
		return bindings, roles
	}
	custom := slices.DeleteFunc(slices.Clone(inv.APIGroups), func(group string) bool { return kinds.Type{Group: group}.Builtin() })
	for _, role := range inv.Cloud.Roles {
		roles = append(roles, role.withCustomGroups(custom))
	}
	known := inv.NamespaceNames()
	for _, grant := range inv.Cloud.Grants {
		for _, namespace := range grant.places(known) {
			grant.Binding.ID.Namespace = namespace
			bindings = append(bindings, grant.Binding)
		}
	}
	return bindings, roles
}

// withCustomGroups puts some groups in the place of CustomGroups.
func (r Role) withCustomGroups(groups []string) Role {
	var rules []Rule
	for _, rule := range r.Rules {
		if slices.Contains(rule.APIGroups, CustomGroups) {
			rule.APIGroups = groups
		}
		if len(rule.APIGroups) > 0 {
			rules = append(rules, rule)
		}
	}
	r.Rules = rules
	return r
}

// places lists the namespaces in which the grant holds, or "" alone for the whole cluster.
func (g *CloudBinding) places(known []string) []string {
	if len(g.Namespaces) == 0 {
		return []string{""}
	}
	var places []string
	for _, pattern := range g.Namespaces {
		if !strings.Contains(pattern, ident.Any) {
			places = append(places, pattern)
			continue
		}
		for _, namespace := range known {
			if ident.Glob(pattern, namespace) {
				places = append(places, namespace)
			}
		}
	}
	return lists.SortedSet(places)
}

// BindCloud makes the bindings and roles of Logins and Cloud anew. Whoever changes those, or adds a namespace, calls it
// before Sort. It changes no slice in place, so it is safe on a shallow copy.
func (inv *Inventory) BindCloud() {
	if inv.Cloud == nil && len(inv.Logins) == 0 && !slices.ContainsFunc(inv.Roles, isCloudRole) {
		return
	}
	inv.Bindings = slices.DeleteFunc(slices.Clone(inv.Bindings), func(b Binding) bool { return b.Cloud != nil })
	inv.Roles = slices.DeleteFunc(slices.Clone(inv.Roles), isCloudRole)
	bindings, roles := inv.cloudBindings()
	inv.Bindings = append(inv.Bindings, bindings...)
	inv.Roles = append(inv.Roles, roles...)
}

func isCloudRole(r Role) bool { return r.ID.Kind == CloudRole }
