package iam

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/shell"
)

// assigner turns role assignments into grants.
type assigner struct {
	*aksExport
	out *conversion
	// id is the cluster's, or is empty where that is unknown.
	id       string
	logins   map[string]inventory.Login
	admitted map[string]bool
	// rules has the rules of each role, by its ID.
	rules cache.Map[string, []inventory.PolicyRule]
	// entra is set when the cluster is known to sign people in through Entra.
	entra bool
	// parents lists the subscriptions and resource groups that the assignments name.
	parents []string
}

func newAssigner(x *aksExport, out *conversion, id string) *assigner {
	c := &assigner{aksExport: x, out: out, id: id, logins: x.subjects(), admitted: map[string]bool{}}
	for _, a := range x.assignments {
		if role := x.role(a); role != nil {
			hasDataActions := len(c.rules.Of(a.RoleDefinitionID, role.rules)) > 0
			c.entra = c.entra || id != "" && clusterOf(a.Scope) == id && hasDataActions
		}
		if scope := strings.ToLower(a.Scope); id == "" && parentScope.MatchString(scope) && !slices.Contains(c.parents, scope) {
			c.parents = append(c.parents, scope)
		}
	}
	if x.cluster != nil {
		c.entra = x.cluster.AADProfile != nil
	}
	return c
}

// extent says where in the cluster an assignment holds, and on what condition.
func (c *assigner) extent(a *assignment) (namespaces, conditions []string, holds bool) {
	scope := strings.TrimSuffix(strings.ToLower(a.Scope), "/")
	if a.Condition != "" {
		conditions = append(conditions, conditionText("", a.Condition))
	}
	if c.id == "" && parentScope.MatchString(scope) {
		if slices.ContainsFunc(c.parents, func(other string) bool { return !covers(other, scope) && !covers(scope, other) }) {
			conditions = append(conditions, "the cluster is in "+scopeText(a.Scope))
		}
		return nil, conditions, true
	}
	if below, within := strings.CutPrefix(scope, c.id); within && c.id != "" {
		if match := namespaceScope.FindStringSubmatch(below); match != nil {
			return match[1:], conditions, true
		}
	}
	return nil, conditions, covers(scope, c.id)
}

func (c *assigner) assign(a *assignment) {
	namespaces, conditions, holds := c.extent(a)
	if !holds {
		return
	}
	login, role, roleID := c.logins[a.PrincipalID], c.role(a), a.roleID()
	if !c.admitted[a.PrincipalID] {
		c.admitted[a.PrincipalID] = true
		c.out.Logins = append(c.out.Logins, login)
	}
	if role == nil {
		hint := "add what `" + shell.Command("az", "role", "definition", "list", "--name", roleID, "--scope", a.Scope) + "` prints"
		c.out.unknownRole(cmp.Or(a.RoleDefinitionName, roleID), login.Principal, a.at, hint)
		return
	}
	for _, block := range role.blocks {
		if block.Condition != "" && len(role.blocks) == 1 {
			conditions = append(conditions, conditionText("", block.Condition))
		}
	}
	g := grant{to: login.Principal, at: a.at, namespaces: namespaces}
	g.id = ident.Object{Kind: inventory.AzureRoleAssignment, Name: cmp.Or(a.Name, a.PrincipalID+"+"+roleID+"+"+a.Scope)}
	g.Role, g.Scope = cmp.Or(role.name, roleID), scopeText(a.Scope)
	g.Revoke = shell.Command("az", "role", "assignment", "delete", "--assignee", a.PrincipalID, "--role", roleID, "--scope", a.Scope)
	if a.ID != "" {
		g.Revoke = shell.Command("az", "role", "assignment", "delete", "--ids", a.ID)
	}
	if c.cluster == nil || c.entra && c.cluster.AADProfile.EnableAzureRBAC {
		g.rules, g.Condition = c.rules[a.RoleDefinitionID], strings.Join(conditions, ", and ")
		c.out.grant(g)
	}
	if means, condition := c.asAdmin(role); means != "" && len(namespaces) == 0 {
		if condition != "" {
			conditions = append(conditions, condition)
		}
		g.rules, g.Condition = []inventory.PolicyRule{inventory.EveryRight}, strings.Join(conditions, ", and ")
		g.Role = means + " of " + g.Role
		c.out.grant(g)
	}
}

// asAdmin names the means by which a role makes its holder the cluster's administrator with no data action, if it has one.
func (c *assigner) asAdmin(role *azureRole) (means, condition string) {
	const adminKubeconfig, userKubeconfig = "the admin kubeconfig", "the user kubeconfig"
	localAccounts := c.cluster == nil || !c.cluster.DisableLocalAccounts
	// Without Entra, these give or use a certificate that may do anything.
	asUser := role.may("listClusterUserCredential/action") || role.may("runCommand/action")
	switch {
	case localAccounts && (role.may("listClusterAdminCredential/action") || role.may("accessProfiles/listCredential/action")):
		return adminKubeconfig, ""
	case asUser && !c.entra && c.cluster != nil:
		return userKubeconfig, ""
	case role.may("write"):
		return "the right to change the cluster", "it turns local accounts on, or makes a group of its own the cluster's admins"
	case asUser && !c.entra:
		return userKubeconfig, "the cluster does not sign people in through Entra"
	}
	return "", ""
}
