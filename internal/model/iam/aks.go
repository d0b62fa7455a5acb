package iam

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
)

type aksExport struct {
	assignments []*assignment
	roles       map[string]*azureRole
	// cluster is nil without the output of `az aks show`.
	cluster *aksCluster
}

type assignment struct {
	ID, Name                                  string
	PrincipalID, PrincipalName, PrincipalType string
	RoleDefinitionID, RoleDefinitionName      string
	Scope, Condition                          string
	at                                        ident.Location
}

type aksCluster struct {
	ID                   string
	DisableLocalAccounts bool
	// AADProfile is nil for a cluster without Entra.
	AADProfile *struct{ EnableAzureRBAC bool }
	file       string
}

func (x *aksExport) takeAssignment(r *record) error {
	a := &assignment{at: r.at}
	if err := r.decode(a); err != nil {
		return err
	}
	if a.PrincipalID == "" || a.RoleDefinitionID == "" || !strings.HasPrefix(a.Scope, "/") {
		return r.fault("a role assignment lacks its principalId, roleDefinitionId or scope")
	}
	a.PrincipalID = strings.ToLower(a.PrincipalID)
	x.assignments = append(x.assignments, a)
	return nil
}

func (x *aksExport) takeRole(r *record) error {
	var role struct {
		ID, Name, RoleName string
		Permissions        []azurePermission
	}
	if err := r.decode(&role); err != nil {
		return err
	}
	x.roles[strings.ToLower(path.Base(cmp.Or(role.ID, role.Name)))] = &azureRole{name: role.RoleName, blocks: role.Permissions}
	return nil
}

func (x *aksExport) takeCluster(r *record) error {
	c := &aksCluster{file: r.at.File}
	if err := r.decode(c); err != nil {
		return err
	}
	if clusterOf(c.ID) == "" {
		return r.unknown()
	}
	if x.cluster != nil && clusterOf(x.cluster.ID) != clusterOf(c.ID) {
		return otherCluster(c.file, "the AKS "+scopeText(c.ID), x.cluster.file+" for "+scopeText(x.cluster.ID))
	}
	x.cluster = c
	return nil
}

var (
	clusterScope   = regexp.MustCompile(`^/subscriptions/[^/]+/resourcegroups/[^/]+/providers/microsoft\.containerservice/managedclusters/[^/]+`)
	namespaceScope = regexp.MustCompile(`^/(?:managednamespaces|namespaces|providers/microsoft\.kubernetesconfiguration/namespaces)/([^/]+)$`)
	// parentScope is that of a subscription or a resource group.
	parentScope = regexp.MustCompile(`^/subscriptions/[^/]+(/resourcegroups/[^/]+)?$`)
)

// clusterOf is the ID, in lower case, of the cluster that a scope is or lies in.
func clusterOf(scope string) string { return clusterScope.FindString(strings.ToLower(scope)) }

// scopeText is a scope's last part, such as "resource group shop".
func scopeText(scope string) string {
	scope = strings.TrimSuffix(scope, "/")
	words := map[string]string{
		"subscriptions": "subscription", "resourcegroups": "resource group", "managementgroups": "management group",
		"managedclusters": "cluster", "namespaces": "namespace", "managednamespaces": "namespace",
	}
	if scope == "" {
		return "the tenant"
	}
	return words[strings.ToLower(path.Base(path.Dir(scope)))] + " " + path.Base(scope)
}

// choose gives the ID of the cluster, or "" where nothing names one. An export of a subscription has all of its clusters.
func (x *aksExport) choose(context string) (string, error) {
	var ids, names []string
	for _, a := range x.assignments {
		if id := clusterOf(a.Scope); id != "" && !slices.Contains(ids, id) {
			ids, names = append(ids, id), append(names, path.Base(id))
		}
	}
	const named = 5
	if x.cluster != nil {
		id := clusterOf(x.cluster.ID)
		if len(x.assignments) > 0 && !slices.ContainsFunc(x.assignments, func(a *assignment) bool { return covers(a.Scope, id) || clusterOf(a.Scope) == id }) {
			return "", otherCluster(x.assignments[0].at.File, "another cluster", "has no role assignment that reaches "+scopeText(x.cluster.ID)+" of "+x.cluster.file)
		}
		return id, nil
	}
	// az names a context after its cluster.
	asked := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return path.Base(id) != strings.TrimSuffix(strings.ToLower(context), "-admin") })
	switch {
	case len(asked) == 1:
		return asked[0], nil
	case len(ids) > 1:
		return "", errors.New(x.assignments[0].at.File + " has role assignments for the clusters " + english.Some(names, named) +
			": say which is meant by adding what `az aks show` prints")
	}
	return strings.Join(ids, ""), nil
}

// covers reports whether a scope is a cluster or lies above it. Any management group in an export is taken to lie above it.
func covers(scope, cluster string) bool {
	scope = strings.TrimSuffix(strings.ToLower(scope), "/")
	return strings.HasPrefix(cluster+"/", scope+"/") || strings.HasPrefix(scope, "/providers/microsoft.management/managementgroups/")
}

func (x *aksExport) convert(out *conversion, context string) error {
	cluster, err := x.choose(context)
	if err != nil {
		return err
	}
	c := newAssigner(x, out, cluster)
	for _, a := range x.assignments {
		c.assign(a)
	}
	if len(x.assignments) == 0 {
		out.unexported("the cluster's role assignments", "the exports do not say who has which role", "add what `az role assignment list` prints", ident.Location{})
	}
	if x.cluster == nil {
		taken := "Azure RBAC and local accounts are taken to be on"
		if cluster != "" {
			taken = "The cluster is taken to be " + path.Base(cluster) + ", with Azure RBAC and local accounts on"
		}
		out.note(taken + ". Add what `az aks show` prints to settle that.")
	}
	out.note("An export of AKS cannot show deny assignments, roles that are eligible and not active, nor who may assign roles.")
	return nil
}

func (a *assignment) roleID() string { return strings.ToLower(path.Base(a.RoleDefinitionID)) }

// role is nil for a role that is unknown.
func (x *aksExport) role(a *assignment) *azureRole {
	return cmp.Or(x.roles[a.roleID()], builtinAzureRole(a.roleID()))
}

// subjects names each principal as people know it or, where that name is not its alone, by its object ID.
func (x *aksExport) subjects() map[string]inventory.Login {
	holders := map[string]string{}
	for _, a := range x.assignments {
		if id, taken := holders[a.PrincipalName]; taken && id != a.PrincipalID {
			holders[a.PrincipalName] = ""
		} else {
			holders[a.PrincipalName] = a.PrincipalID
		}
	}
	logins := map[string]inventory.Login{}
	for _, a := range x.assignments {
		name := a.PrincipalName
		// Whoever makes a group chooses its name.
		if name == "" || holders[name] == "" || strings.HasPrefix(name, "system:") {
			name = a.PrincipalID
		}
		login := inventory.Login{Entry: inventory.Entry{Location: a.at}, Principal: ident.User(name), Username: inventory.Template(a.PrincipalID)}
		if strings.HasSuffix(a.PrincipalType, "Group") {
			login.Principal, login.Username, login.Groups = ident.Group(name), "", []inventory.Template{login.Username}
		}
		logins[a.PrincipalID] = login
	}
	return logins
}
