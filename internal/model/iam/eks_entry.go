package iam

import (
	"path"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/shell"
)

// convert takes the flags by which aws names the cluster.
func (e *accessEntry) convert(out *conversion, cluster []string) {
	aws := func(command string, more ...string) string {
		return shell.Command(slices.Concat([]string{"aws", "eks", command}, cluster, []string{"--principal-arn", e.arn}, more)...)
	}
	principal := ident.User(e.arn)
	login := inventory.Login{Entry: inventory.Entry{Location: e.at}, Principal: principal, Username: e.signsInAs()}
	for _, group := range e.groups {
		if group == ident.Masters.Name {
			login.Master = &api.CloudGrant{Provider: eks, Role: group, Scope: "the cluster, in its access entry", Revoke: aws("delete-access-entry")}
		} else {
			login.Groups = append(login.Groups, inventory.Template(group))
		}
	}
	out.Logins = append(out.Logins, login)
	// The entry of a node takes no policy of the customer's choice.
	if !e.policiesListed && (e.entryType == "" || e.entryType == "STANDARD") {
		out.unexported("the access policies of "+e.arn, "it has an access entry, and no export lists its policies", "add what `"+aws("list-associated-access-policies")+"` prints", e.at)
	}
	var unpublished []string
	for _, p := range e.policies {
		name := path.Base(p.PolicyARN)
		g := grant{id: ident.Object{Kind: inventory.EKSAccessPolicy, Name: e.arn + "+" + name}, to: principal, at: p.at}
		g.Role, g.Scope, g.Revoke = name, "the cluster", aws("disassociate-access-policy", "--policy-arn", p.PolicyARN)
		if p.AccessScope.Type == "namespace" {
			g.namespaces, g.Scope = p.AccessScope.Namespaces, namespacesText(p.AccessScope.Namespaces)
		}
		var found bool
		switch g.rules, found = eksRules(name); {
		case !found && e.isOfEKS():
			unpublished = append(unpublished, name)
		case !found:
			out.unknownRole(name, principal, p.at, "look it up in AWS' list of access policies, and add an exception for this gap if it gives no Secrets")
		case p.AccessScope.Type == "cluster" || len(g.namespaces) > 0:
			out.grant(g)
		}
	}
	if len(unpublished) > 0 {
		out.note("EKS' own service-linked role has " + english.List(unpublished) + ", whose rules are unknown. AWS runs the control plane, so that is no gap.")
	}
}

func namespacesText(names []string) string {
	if len(names) == 1 {
		return "namespace " + names[0]
	}
	return "namespaces " + english.Some(names, mostNamed)
}

// isOfEKS goes by a path that IAM lets no customer use.
func (e *accessEntry) isOfEKS() bool {
	return strings.Contains(e.arn, ":role/aws-service-role/eks.amazonaws.com/")
}

// signsInAs is the entry's username or, since eksctl does not print that, the one that EKS gives by default.
func (e *accessEntry) signsInAs() inventory.Template {
	prefix, role, isRole := strings.Cut(e.arn, ":role/")
	switch {
	case e.username != "":
		return inventory.Template(e.username)
	case slices.Contains(e.groups, ident.AllNodes.Name):
		return "system:node:{{EC2PrivateDNSName}}"
	case isRole:
		return inventory.Template(strings.Replace(prefix, ":iam:", ":sts:", 1) + ":assumed-role/" + path.Base(role) + "/{{SessionName}}")
	}
	return inventory.Template(e.arn)
}

func eksRules(policy string) (rules []inventory.PolicyRule, found bool) {
	for _, entry := range vendorRoles().EKS {
		if !slices.Contains(entry.Policies, policy) {
			continue
		}
		found = true
		for _, r := range entry.Rules {
			rules = append(rules, inventory.PolicyRule{APIGroups: []string{apiGroup(r.Groups)}, Resources: strings.Fields(r.Resources), Verbs: strings.Fields(r.Verbs)})
		}
	}
	return rules, found
}
