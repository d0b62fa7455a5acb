package whodid

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/rbac"
)

// routine tells what Kubernetes and add-ons do all day.
type routine struct {
	*Question
	// caches has the Secrets that each ServiceAccount watches, as a controller does to keep its cache.
	caches map[cache]bool
}

type cache struct {
	account ident.Subject
	secrets ident.Scope
}

func newRoutine(q *Question) *routine {
	r := &routine{Question: q, caches: map[cache]bool{}}
	for i := range q.Log.Uses {
		if u := &q.Log.Uses[i]; u.IsRead() && u.Request.Verb == "watch" && u.Subject.Kind == ident.KindAccount {
			r.caches[cache{u.Subject, u.Secrets()}] = true
		}
	}
	return r
}

// has is never true of an exec, nor of what someone else did in such an identity's name. A get by an add-on is no
// routine either: it says which Secret the add-on was made to fetch.
func (r *routine) has(u *auditlog.Use) bool {
	switch {
	case u.Action == auditlog.Exec, slices.ContainsFunc(u.Behind, func(l api.Link) bool { return !isKubernetes(l.Subject) }):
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
	// The log alone does not say who is an add-on.
	return u.IsRead() && r.caches[cache{u.Subject, u.Secrets()}]
}

// apiServer is the name of the server's own requests to itself.
var apiServer = ident.User("system:apiserver")

func isKubernetes(s ident.Subject) bool { return s == apiServer || rbac.IsBootstrapSubject(s) }
