package iam

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/shell"
)

type gkeExport struct {
	// project is known from an export of its ancestors, and projectFile is that.
	project, projectFile string
	policies             []*iamPolicy
	// roles has the permissions of the roles that were described.
	roles map[string][]string
	rules cache.Map[string, []inventory.PolicyRule]
}

type iamPolicy struct {
	Bindings []struct {
		Role      string
		Members   []string
		Condition *struct{ Title, Expression string }
	}
	// resourceType is project, folder or organization. id is empty for a policy that was exported by itself.
	resourceType, id string
	record           *record
	// places has the place of each member of each binding.
	places [][]ident.Location
}

func (x *gkeExport) add(r *record, p *iamPolicy) error {
	p.record = r
	for _, b := range p.Bindings {
		if !strings.Contains(b.Role, "roles/") {
			return r.fault("a binding lacks its role")
		}
		var places []ident.Location
		for _, member := range b.Members {
			places = append(places, r.find(member))
		}
		p.places = append(p.places, places)
	}
	x.policies = append(x.policies, p)
	return nil
}

func (x *gkeExport) takePolicy(r *record) error {
	p := &iamPolicy{resourceType: "project"}
	return cmp.Or(r.decode(p), x.add(r, p))
}

func (x *gkeExport) takeAncestor(r *record) error {
	var ancestor struct {
		ID, Type string
		Policy   iamPolicy
	}
	if err := r.decode(&ancestor); err != nil {
		return err
	}
	if ancestor.Type == "project" {
		if cmp.Or(x.project, ancestor.ID) != ancestor.ID {
			return otherCluster(r.at.File, "the project "+ancestor.ID, x.projectFile+" for "+x.project)
		}
		x.project, x.projectFile = ancestor.ID, r.at.File
	}
	ancestor.Policy.resourceType, ancestor.Policy.id = ancestor.Type, ancestor.ID
	return x.add(r, &ancestor.Policy)
}

func (x *gkeExport) takeRole(r *record) error {
	var role struct {
		Name, Stage         string
		Deleted             bool
		IncludedPermissions []string
	}
	if r.decode(&role) != nil || !strings.Contains(role.Name, "roles/") {
		return r.unknown()
	}
	switch {
	case role.Deleted || role.Stage == "DISABLED":
		x.roles[role.Name] = nil
	case role.IncludedPermissions != nil: // `gcloud iam roles list` leaves them out.
		x.roles[role.Name] = role.IncludedPermissions
	}
	return nil
}

// gcloud names a context gke_PROJECT_LOCATION_CLUSTER.
var gkeContext = regexp.MustCompile(`^gke_([^_]+)_[^_]+_[^_]+$`)

func (x *gkeExport) convert(out *conversion, context string) error {
	project := x.project
	if match := gkeContext.FindStringSubmatch(context); match != nil {
		if cmp.Or(project, match[1]) != match[1] {
			return otherCluster(x.projectFile, "the project "+project, "the input is "+context)
		}
		project = match[1]
	}
	logins := map[ident.Subject]bool{}
	for _, p := range x.policies {
		if err := x.convertPolicy(out, p, project); err != nil {
			return err
		}
	}
	for _, g := range out.Grants {
		if user, _ := g.Binding.Identity(g.Binding.Subjects[0]); user.Kind == ident.KindUser && !logins[user] {
			logins[user] = true
			out.Logins = append(out.Logins, inventory.Login{Principal: user})
		}
	}
	if len(x.policies) == 0 {
		out.unexported("the project's IAM policy", "the exports hold roles, and not who has them", "add what `gcloud projects get-ancestors-iam-policy` prints", ident.Location{})
	} else if x.project == "" {
		out.omitted("the IAM policies of folders and the organization", "the export lacks what they grant", "add what `gcloud projects get-ancestors-iam-policy` prints")
	}
	out.note("An export of GKE cannot show deny policies, nor who may act as a Google service account or edit the IAM policy.")
	return nil
}

func (x *gkeExport) convertPolicy(out *conversion, p *iamPolicy, project string) error {
	id := cmp.Or(p.id, project)
	for i, b := range p.Bindings {
		// A policy that is asked for in version 1 has this suffix in the place of a condition.
		role, _, hidden := strings.Cut(b.Role, "_withcond_")
		if owner, custom := strings.CutPrefix(role, "projects/"); custom && id != "" && !strings.HasPrefix(owner, id+"/") {
			owner, _, _ = strings.Cut(owner, "/")
			return otherCluster(p.record.at.File, "the project "+owner, "the cluster is in "+id)
		}
		permissions, found := x.permissionsOf(role)
		rules := x.rules.Of(role, func() []inventory.PolicyRule { return googleRules(permissions) })
		for j, member := range b.Members {
			g := grant{at: p.places[i][j], rules: rules}
			var exists bool
			if g.to, exists = googleSubject(member); !exists {
				continue
			}
			if !found {
				out.unknownRole(role, g.to, g.at, "add what `"+describeRole(role)+"` prints")
			}
			g.id = ident.Object{Kind: inventory.GoogleIAMBinding, Name: member + "+" + b.Role}
			g.Role, g.Scope = role, p.resourceType+" "+id
			if id == "" {
				g.Scope = "the project"
			}
			if p.resourceType != "project" {
				g.id.Name += "+" + p.resourceType + "s/" + id
			}
			condition := "--condition=None"
			if c := b.Condition; c != nil {
				g.id.Name += "+" + cmp.Or(c.Title, "condition")
				g.Condition, condition = conditionText(c.Title, c.Expression), "--all"
			} else if hidden {
				g.Condition, condition = conditionText("", ""), "--all"
			}
			g.Revoke = shell.Command(append(gcloudGroup(p.resourceType), "remove-iam-policy-binding", cmp.Or(id, "PROJECT"), "--member="+member, "--role="+role, condition)...)
			out.grant(g)
		}
	}
	return nil
}

func gcloudGroup(resourceType string) []string {
	if resourceType == "folder" {
		return []string{"gcloud", "resource-manager", "folders"}
	}
	return []string{"gcloud", resourceType + "s"}
}

func describeRole(role string) string {
	words := []string{"gcloud", "iam", "roles", "describe", role}
	if parts := strings.Split(role, "/"); len(parts) == 4 { // projects/P/roles/ID or organizations/N/roles/ID
		words = append(words[:4], parts[3], "--"+strings.TrimSuffix(parts[0], "s"), parts[1])
	}
	return shell.Command(append(words, "--format=json")...)
}

// googleSubject is false for a principal that has been deleted.
func googleSubject(member string) (ident.Subject, bool) {
	switch memberType, name, _ := strings.Cut(member, ":"); memberType {
	case "deleted", "":
		return ident.Subject{}, false
	case "allUsers", "allAuthenticatedUsers":
		return ident.Authenticated, true // Anyone can make a Google account.
	case "user", "serviceAccount":
		return ident.User(name), name != ""
	case "group":
		return ident.Group(name), name != ""
	case "principal":
		return ident.User(member), true
	case "domain":
		return ident.Group(strings.ToLower(member)), true
	}
	return ident.Group(member), true
}

func (x *gkeExport) permissionsOf(role string) ([]string, bool) {
	if permissions, described := x.roles[role]; described {
		return permissions, true
	}
	for _, entry := range vendorRoles().GKE {
		if !slices.Contains(entry.Roles, role) {
			continue
		}
		var permissions []string
		for _, resource := range slices.Sorted(maps.Keys(entry.Permissions)) {
			for verb := range strings.FieldsSeq(entry.Permissions[resource]) {
				permissions = append(permissions, "container."+resource+"."+verb)
			}
		}
		return permissions, true
	}
	return nil, vendorRoles().harmless[role]
}
