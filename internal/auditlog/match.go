package auditlog

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// Record is the requests of some logs, matched to the bindings of one graph.
type Record struct {
	Log *Log
	// Unexplained lists the reads of Secrets that no binding allows.
	Unexplained []*RequestGroup

	uses map[graph.SubjectBinding][]*RequestGroup
	// local holds the requests that a binding of their own namespace allows.
	local map[*RequestGroup]bool
	// recorded holds the resources, without their subresources, for which the logs have a request by anyone.
	recorded map[resource]bool
	// groupless holds the resources that a person asked for in a log which names no groups, as GKE's does not.
	groupless map[resource]bool
}

type resource struct{ group, name string }

func resourceOf(r rbac.Request) resource {
	name, _, _ := strings.Cut(r.Resource, "/")
	return resource{r.Group, name}
}

// Match finds the bindings that allow each request. A log's own reason names one binding, though several may allow
// a request. Each of those counts as used, since which one the server names is chance.
func Match(g *graph.Graph, log *Log) *Record {
	r := &Record{
		Log:       log,
		uses:      map[graph.SubjectBinding][]*RequestGroup{},
		local:     map[*RequestGroup]bool{},
		recorded:  map[resource]bool{},
		groupless: map[resource]bool{},
	}
	for i := range log.Uses {
		u := &log.Uses[i]
		r.recorded[resourceOf(u.Request)] = true
		if !u.Allowed() {
			continue
		}
		if u.HasUnknownGroups() {
			r.groupless[resourceOf(u.Request)] = true
		}
		explained := false
		for binding := range g.BindingsAllowing(callerOf(g, log, u), u.Request, u.NamesDropped) {
			explained = true
			if binding.Binding.Namespace != "" {
				r.local[u] = true
			}
			if earlier := r.uses[binding]; len(earlier) == 0 || earlier[len(earlier)-1] != u {
				r.uses[binding] = append(earlier, u)
			}
		}
		// The node authorizer answers for a node.
		if !explained && u.IsRead() && u.Subject.Kind != ident.KindNode {
			r.Unexplained = append(r.Unexplained, u)
		}
	}
	return r
}

// Seen is what a graph can learn from logs, which may be nil.
func Seen(log *Log) graph.Seen {
	if log == nil {
		return graph.Seen{}
	}
	seen := graph.Seen{Members: log.Members, Principals: map[ident.Subject][]string{}}
	for subject := range log.Principals {
		seen.Principals[subject] = log.CloudIDs(subject)
	}
	return seen
}

// CloudIDs lists the ARNs or object IDs that were seen behind a caller.
func (l *Log) CloudIDs(caller ident.Subject) []string {
	var ids []string
	for _, p := range l.Principals[caller] {
		ids = append(ids, cmp.Or(p.ARN, p.ObjectID))
	}
	return ids
}

// Is reports whether a log's caller is a subject: by name, or as a session or a username of that principal of a cloud.
func Is(g *graph.Graph, log *Log, caller, subject ident.Subject) bool {
	if caller == subject || subject.Kind != ident.KindUser {
		return caller == subject
	}
	wanted := inventory.CanonicalARN(subject.Name)
	ids := log.CloudIDs(caller)
	// A session's ARN stands for that session alone.
	if strings.HasPrefix(wanted, "arn:") && !strings.Contains(subject.Name, ":assumed-role/") {
		return slices.ContainsFunc(append(ids, caller.Name), func(id string) bool { return inventory.CanonicalARN(id) == wanted })
	}
	return slices.Contains(ids, subject.Name) || slices.Contains(g.PrincipalsOf(caller, ids), subject)
}

func callerOf(g *graph.Graph, log *Log, u *RequestGroup) graph.Caller {
	impersonated := len(u.Behind) > 0 && u.Behind[0].How == api.ByImpersonation
	return graph.Caller{Subject: u.Subject, Groups: u.Groups, Principals: g.PrincipalsOf(u.Subject, log.CloudIDs(u.Subject)), Impersonated: impersonated}
}

// Uses lists the requests that a binding allows to one of its subjects.
func (r *Record) Uses(binding graph.SubjectBinding) []*RequestGroup { return r.uses[binding] }

// AllowedInNamespace reports whether a binding of a request's own namespace allows it.
func (r *Record) AllowedInNamespace(u *RequestGroup) bool { return r.local[u] }

// Exercised says whether a right of a binding was used. Any read counts for get, and any write for
// create. An audit policy may leave a resource out, so one that nobody asked for proves nothing.
// Nor do logs of which a part is missing, or, for a group's right, logs that do not say who is in the group.
func (r *Record) Exercised(binding graph.SubjectBinding, right rbac.Request) graph.UsageStatus {
	switch {
	case slices.ContainsFunc(r.uses[binding], func(u *RequestGroup) bool { return isUseOf(u, right) }):
		return graph.Exercised
	case !r.Log.HoldsEveryRequest(), binding.Subject.Kind == ident.KindGroup && r.groupless[resourceOf(right)]:
		return graph.NotRecorded
	case !r.recorded[resourceOf(right)], right.Resource == "secrets" && !r.Log.Coverage.ShowsSecretReads:
		return graph.NotRecorded
	}
	return graph.NotExercised
}

func isUseOf(u *RequestGroup, right rbac.Request) bool {
	made := u.Request
	switch {
	case made.Group != right.Group, right.Namespace != "" && made.Namespace != right.Namespace:
		return false
	// The server checks these two while it handles a write of a binding or a role, and logs only the write.
	case right.Verb == "bind", right.Verb == "escalate":
		return u.Action == RBACWrite
	case right.Name != "" && made.Name != right.Name && !u.NamesDropped:
		return false
	}
	// An exec is a get or a create, by the client's protocol.
	return made.Resource == right.Resource && (strings.Contains(right.Resource, "/") || IsReadVerb(made.Verb) == IsReadVerb(right.Verb))
}

// IsReadVerb reports whether a verb is get, list or watch.
func IsReadVerb(verb string) bool { return verb == "get" || verb == "list" || verb == "watch" }
