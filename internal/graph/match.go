package graph

import (
	"slices"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/result"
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

// RequestOf is the request that a right allows.
func RequestOf(r *result.Right) Request {
	qualified, sub, hasSub := strings.Cut(r.Resource, "/")
	resource, group, _ := strings.Cut(qualified, ".")
	if hasSub {
		resource += "/" + sub
	}
	return Request{Verb: r.Verb, Group: group, Resource: resource, Namespace: r.Namespace, Name: r.Name}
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

// Matches is the one RBAC matcher: it reports whether a rule covers a request, its namespace apart.
func Matches(rule *inventory.PolicyRule, r Request) bool {
	return matchesUnnamed(rule, r) && (len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, r.Name))
}

func matchesUnnamed(rule *inventory.PolicyRule, r Request) bool {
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

// want is a right that a route looks for: any one of some verbs on a resource.
type want struct {
	verbs    []string
	group    string
	resource string
	// noun is the resource in a sentence, in the singular.
	noun string
	// clusterScoped is set where a RoleBinding grants nothing.
	clusterScoped bool
}

func wanting(verbs, group, resource, noun string) *want {
	return &want{verbs: strings.Fields(verbs), group: group, resource: resource, noun: noun}
}

func (w *want) onCluster() *want {
	w.clusterScoped = true
	return w
}

func (w *want) withVerbs(verbs string) *want {
	other := *w
	other.verbs = strings.Fields(verbs)
	return &other
}

// match is a rule that gives a wanted right, for one name or, where that is empty, for all.
type match struct {
	rule  *rule
	verbs []string
	name  string
}

func (w *want) matchesIn(rules []*rule) []match {
	var found []match
	for _, r := range rules {
		var verbs []string
		for _, verb := range w.verbs {
			if matchesUnnamed(&r.PolicyRule, Request{Verb: verb, Group: w.group, Resource: w.resource}) {
				verbs = append(verbs, verb)
			}
		}
		if len(verbs) == 0 {
			continue
		}
		if len(r.ResourceNames) == 0 {
			found = append(found, match{rule: r, verbs: verbs})
		}
		for _, name := range r.ResourceNames {
			usable := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return !w.carries(verb, name) })
			if len(usable) > 0 {
				found = append(found, match{rule: r, verbs: usable, name: name})
			}
		}
	}
	return found
}

// carries reports whether some request with this verb reaches the authorizer under this name.
func (w *want) carries(verb, name string) bool {
	switch name {
	case ident.Any: // It is no wildcard, and no object has that name.
		return false
	case "":
		return verb == "list" || verb == "watch" || verb == "deletecollection" || verb == "create" && !strings.Contains(w.resource, "/")
	}
	return verb != "deletecollection"
}

// right is a wanted request that a grant allows. An empty namespace or name means all.
type right struct {
	want      *want
	verb      string
	namespace string
	name      string
	grant     *grant
	rule      *rule
	// with is a second right without which this one is of no use.
	with *right
	// permit is the impersonator's right to use this one, under constrained impersonation.
	permit *right
}

func (r right) request() Request {
	return Request{Verb: r.verb, Group: r.want.group, Resource: r.want.resource, Namespace: r.namespace, Name: r.name}
}

func (r right) covers(namespace, name string) bool {
	return (r.namespace == "" || r.namespace == namespace) && (r.name == "" || r.name == name)
}

// narrower is what two namespaces, or two names, have in common, where "" is all.
func narrower(a, b string) (string, bool) {
	if a == "" {
		return b, true
	}
	return a, b == "" || a == b
}
