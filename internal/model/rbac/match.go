package rbac

import (
	"slices"
	"strings"

	"secret-audit/internal/model/inventory"
)

// Request is what RBAC decides on.
type Request struct {
	Verb  string
	Group string
	// Resource includes the subresource: "pods/exec".
	Resource  string
	Namespace string
	Name      string
}

// Qualified writes the resource with its group, as kubectl does.
func (r Request) Qualified() string {
	if r.Group == "" {
		return r.Resource
	}
	if resource, sub, found := strings.Cut(r.Resource, "/"); found {
		return resource + "." + r.Group + "/" + sub
	}
	return r.Resource + "." + r.Group
}

// Matches reports whether a rule covers a request, its namespace apart.
func Matches(rule *inventory.PolicyRule, r Request) bool {
	return MatchesAnyName(rule, r) && (len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, r.Name))
}

// MatchesAnyName is Matches without regard to the rule's resourceNames.
func MatchesAnyName(rule *inventory.PolicyRule, r Request) bool {
	return hasResource(rule.Resources, r.Resource) && has(rule.APIGroups, r.Group) && has(rule.Verbs, r.Verb)
}

func has(listed []string, wanted string) bool {
	return slices.Contains(listed, wanted) || slices.Contains(listed, "*")
}

// hasResource accepts "*" and "*/exec". "pods/*" and "*/*" are no wildcards to the server.
func hasResource(listed []string, wanted string) bool {
	for _, resource := range listed {
		if resource == wanted || resource == "*" {
			return true
		}
		if sub, wild := strings.CutPrefix(resource, "*/"); wild {
			if _, wantedSub, found := strings.Cut(wanted, "/"); found && sub == wantedSub {
				return true
			}
		}
	}
	return false
}
