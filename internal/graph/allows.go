package graph

import (
	"iter"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// This file answers what RBAC alone allows, with no route.

// Allows reports whether RBAC, or membership of system:masters, allows the subject a request.
// Only a request that names a namespace is allowed by a RoleBinding.
func (g *Graph) Allows(subject ident.Subject, request rbac.Request) bool {
	who := g.principalOf(subject)
	if g.isMaster(who) {
		return true
	}
	for held := range who.held() {
		if held.appliesIn(request.Namespace) && held.role.Allows(request) {
			return true
		}
	}
	return false
}

func (g *Graph) isMaster(who *principal) bool {
	masters := g.principals[ident.Masters]
	return who == masters || slices.Contains(who.groups, masters)
}

// SubjectsAllowed lists, in order, the subjects to which a binding that is not built in allows one of the requests.
func (g *Graph) SubjectsAllowed(namespace string, requests ...rbac.Request) []ident.Subject {
	var subjects []ident.Subject
	for _, held := range slices.Concat(g.grants[""], g.grants[namespace]) {
		if !held.builtin && slices.ContainsFunc(requests, held.role.Allows) {
			subjects = append(subjects, *held.principal.subject)
		}
	}
	slices.SortFunc(subjects, ident.Subject.Compare)
	return slices.Compact(subjects)
}

// Allowing yields the bindings that allow a subject a request, in whichever namespace each holds.
// Membership of system:masters needs none, and yields nil.
func (g *Graph) Allowing(s ident.Subject, request rbac.Request) iter.Seq[*inventory.Binding] {
	return func(yield func(*inventory.Binding) bool) {
		who := g.principalOf(s)
		if g.isMaster(who) && !yield(nil) {
			return
		}
		for held := range who.held() {
			if held.binding != nil && held.role.Allows(request) && !yield(held.binding) {
				return
			}
		}
	}
}
