package whodid

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/rbac"
)

// routine tells what Kubernetes and add-ons do all day.
type routine struct {
	*inquiry
	habits map[ident.Subject]*habits
}

func newRoutine(q *inquiry) *routine {
	own := map[ident.Subject][]*auditlog.RequestGroup{}
	for i := range q.Log.Uses {
		if u := &q.Log.Uses[i]; u.Action != nil && u.Allowed() && !u.OriginDropped && !isBorrowed(u) {
			own[u.Subject] = append(own[u.Subject], u)
		}
	}
	r := &routine{inquiry: q, habits: map[ident.Subject]*habits{}}
	for subject, uses := range own {
		r.habits[subject] = learnHabits(subject, uses)
	}
	return r
}

// isBorrowed reports whether someone other than Kubernetes impersonated the subject or requested its token.
func isBorrowed(u *auditlog.RequestGroup) bool {
	return slices.ContainsFunc(u.Behind, func(l api.Link) bool { return !isKubernetes(l.Subject) })
}

// judge says whether a request is routine. Of a controller's request, it also says how it differs from that controller's others.
func (r *routine) judge(u *auditlog.RequestGroup) (isRoutine bool, unusual []api.Difference) {
	known := r.habits[u.Subject]
	switch {
	case known == nil, isBorrowed(u):
		return false, nil
	case r.isEverydayWork(u, known):
		unusual = known.differences(u)
		return len(unusual) == 0, unusual
	case u.Subject.Kind == ident.KindAccount && len(known.watched) > 0:
		return false, known.originDifferences(u)
	}
	return false, nil
}

// isEverydayWork is never true of an exec, nor of a get by an add-on, which
// says which Secret the add-on was made to fetch.
func (r *routine) isEverydayWork(u *auditlog.RequestGroup, known *habits) bool {
	switch {
	case u.Gives() == graph.GivesPod:
		return false
	case u.Action == auditlog.Delivery:
		return u.Allowed()
	case u.Subject.Kind == ident.KindNode:
		return u.Action != auditlog.Read && u.Allowed() // A kubelet asks for Secrets only by name, and only for its own.
	case isKubernetes(u.Subject):
		return true
	case u.Action == auditlog.Read && u.Request.Verb == "get":
		return false
	case r.AddonOf != nil:
		return u.Allowed() && r.AddonOf(u.Subject) != ""
	}
	// The log alone does not say who is an add-on. A ServiceAccount that watches Secrets keeps a cache, as controllers do.
	return u.IsRead() && u.Subject.Kind == ident.KindAccount && known.watched[u.Secrets()]
}

// apiServer is the name of the server's own requests to itself.
var apiServer = ident.User("system:apiserver")

func isKubernetes(s ident.Subject) bool { return s == apiServer || rbac.IsBootstrapSubject(s) }
