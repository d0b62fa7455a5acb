package graph

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// permission is a right that a route looks for: any one of some verbs on a resource.
type permission struct {
	verbs    []string
	group    string
	resource string
	filter   resourceFilter
	// clusterScoped is set where a RoleBinding grants nothing.
	clusterScoped bool
	// fromMinor and beforeMinor, when set, bound the versions of Kubernetes in which the permission starts its route.
	fromMinor, beforeMinor uint
}

const writeVerbs = "create update patch"

func permissionTo(verbs, group, resource string) *permission {
	return &permission{verbs: strings.Fields(verbs), group: group, resource: resource, filter: filterOf(group, resource)}
}

// resourceFilter is a Bloom filter of the API groups and resources that some rules name. Routes ask each role and each identity about
// a hundred permissions, and most have none of them.
type resourceFilter uint64

func filterOf(names ...string) resourceFilter {
	var filter resourceFilter
	for _, name := range names {
		if strings.HasPrefix(name, ident.Any) {
			return math.MaxUint64
		}
		hash := maphash.String(filterSeed, name)
		filter |= 1<<(hash%64) | 1<<(hash/64%64)
	}
	return filter
}

var filterSeed = maphash.MakeSeed()

// mayGive is false only where the rules lack the permission's API group or its resource.
func (f resourceFilter) mayGive(p *permission) bool { return f&p.filter == p.filter }

// kind is the kind that the resource holds.
func (p *permission) kind() string { return kinds.ByResource(p.group, p.resource).Kind }

func (p *permission) onCluster() *permission {
	p.clusterScoped = true
	return p
}

func (p *permission) withVerbs(verbs string) *permission {
	other := *p
	other.verbs = strings.Fields(verbs)
	return &other
}

// appliesIn takes an unknown version, which is 0, for the oldest.
func (p *permission) appliesIn(minor uint) bool {
	return minor >= p.fromMinor && (p.beforeMinor == 0 || minor < p.beforeMinor)
}

// includes reports whether a logged request is a use of the permission. A verb or a resource of * stands for any.
func (p *permission) includes(r rbac.Request) bool {
	isResource := p.group == r.Group && (p.resource == r.Resource || p.resource == "*")
	return isResource && (slices.Contains(p.verbs, r.Verb) || p.verbs[0] == "*")
}

// match is a rule that gives a permission, for one name or, where that is empty, for all.
type match struct {
	rule  *rbac.Rule
	verbs []string
	name  string
}

func (p *permission) matchesIn(rules []*rbac.Rule) []match {
	var found []match
	for _, r := range rules {
		var verbs []string
		for _, verb := range p.verbs {
			if rbac.MatchesAnyName(&r.PolicyRule, rbac.Request{Verb: verb, Group: p.group, Resource: p.resource}) {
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
			usable := slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return !p.carries(verb, name) })
			if len(usable) > 0 {
				found = append(found, match{rule: r, verbs: usable, name: name})
			}
		}
	}
	return found
}

// carries reports whether some request with this verb reaches the authorizer under this name.
func (p *permission) carries(verb, name string) bool {
	switch name {
	case ident.Any: // It is no wildcard, and no object has that name.
		return false
	case "":
		return verb == "list" || verb == "watch" || verb == "deletecollection" || verb == "create" && !strings.Contains(p.resource, "/")
	}
	return verb != "deletecollection"
}

// right is a request that a grant allows. An empty namespace or name means all.
type right struct {
	permission *permission
	verb       string
	namespace  string
	name       string
	grant      *grant
	rule       *rbac.Rule
	// with is a second right without which this one is of no use.
	with *right
	// permit is the impersonator's right to use this one, under constrained impersonation.
	permit *right
}

func (r right) request() rbac.Request {
	return rbac.Request{Verb: r.verb, Group: r.permission.group, Resource: r.permission.resource, Namespace: r.namespace, Name: r.name}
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

// writer holds the permissions for writing one kind.
type writer struct{ create, patch, edit *permission }

func writing(create *permission) writer {
	return writer{create: create, patch: create.withVerbs("patch"), edit: create.withVerbs("update patch")}
}
