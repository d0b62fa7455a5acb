package remediation

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/english"
)

// This file holds edits to what an audit log shows. Each edit leaves every binding, or the RoleBindings that stand in for
// it, all the requests that it allowed. So no set of edits denies one, however they are combined.

func (p *Planner) subjectBinding(at boundSubject) graph.SubjectBinding {
	return graph.SubjectBinding{Binding: p.inv.Bindings[at.binding].ID, Subject: at.subject}
}

// uses lists the logged requests that a bound subject must go on allowing. There are none without a log.
func (p *Planner) uses(at boundSubject) []*auditlog.RequestGroup {
	if p.record == nil {
		return nil
	}
	uses := p.record.Uses(p.subjectBinding(at))
	if p.inv.Bindings[at.binding].ID.Namespace != "" {
		return uses
	}
	// A RoleBinding that allows a request keeps doing so, and a ClusterRoleBinding need not as well.
	return slices.DeleteFunc(slices.Clone(uses), p.record.AllowedInNamespace)
}

// keepsUses reports whether every logged request that an edit's bound subjects allow is still allowed after it.
func (p *Planner) keepsUses(e edit) bool {
	for _, at := range p.affected(e) {
		if slices.ContainsFunc(p.uses(at), func(u *auditlog.RequestGroup) bool { return p.denies(e, u) }) {
			return false
		}
	}
	return true
}

func (p *Planner) denies(e edit, u *auditlog.RequestGroup) bool {
	switch {
	case e.action == narrowBinding:
		return !slices.Contains(e.words(), u.Request.Namespace)
	case e.onBinding():
		return true
	// The server checks these two while it handles a write of a binding or a role, and logs only the write.
	case e.action == dropVerb && (e.word == "bind" || e.word == "escalate"):
		return u.Action == auditlog.RBACWrite
	}
	rule := p.inv.Roles[e.object].Rules[e.rule]
	if !serves(rule, u) {
		return false
	}
	if u.NamesDropped && (e.action == restrictNames && u.Request.Resource == secrets || e.action == dropName) {
		return true
	}
	e.rule = 0
	return !slices.ContainsFunc(e.rewrite([]inventory.Rule{rule}), func(r inventory.Rule) bool { return serves(r, u) })
}

func serves(rule inventory.Rule, u *auditlog.RequestGroup) bool {
	return rbac.Matches(&rule.PolicyRule, u.Request) || u.NamesDropped && rbac.MatchesAnyName(&rule.PolicyRule, u.Request)
}

// usedNamespaces lists where a bound subject's requests were made. One for the whole cluster adds none, and rules out narrowing.
func (p *Planner) usedNamespaces(at boundSubject) []string {
	var namespaces []string
	for _, u := range p.uses(at) {
		if u.Request.Namespace != "" {
			namespaces = append(namespaces, u.Request.Namespace)
		}
	}
	return namespaces
}

// usedNames lists the Secrets that a bound subject's requests named.
func (p *Planner) usedNames(at boundSubject) []string {
	var names []string
	for _, u := range p.uses(at) {
		if u.ForSecrets() && u.Request.Name != "" {
			names = append(names, u.Request.Name)
		}
	}
	return names
}

// noteUse sorts an edit by what the log shows of a right that it takes. Of several rights, the least sure counts.
func (p *Planner) noteUse(e edit, l chainRight) {
	if p.record == nil || e.action == changeSetting {
		return
	}
	answer := p.record.Exercised(graph.SubjectBinding{Binding: l.Binding, Subject: l.holder}, graph.RequestOf(l.Right))
	if answer == graph.NotRecorded || p.grantsRights(l.holder, l.Namespace) {
		p.unrecorded[e] = true
	}
}

// grantsRights reports whether the log shows a subject writing a role or a binding that bears on a namespace, or on any.
// The server lets it grant only rights that it holds, and does not log which of them the write needed.
func (p *Planner) grantsRights(subject ident.Subject, namespace string) bool {
	for _, binding := range p.index.bySubject[subject] {
		for _, u := range p.record.Uses(p.subjectBinding(boundSubject{binding, subject})) {
			overlaps := namespace == "" || u.Request.Namespace == "" || u.Request.Namespace == namespace
			if u.Action == auditlog.RBACWrite && overlaps {
				return true
			}
		}
	}
	return false
}

// useOf says how an edit stands to the log, and is empty without one.
func (p *Planner) useOf(e edit) api.UseInLog {
	switch {
	case p.record == nil || e.action == changeSetting:
		return ""
	case !p.record.Log.HoldsEveryRequest():
		return api.NotRecorded
	case p.narrowsUse(e):
		return api.NarrowedToUse
	case p.unrecorded[e]:
		return api.NotRecorded
	}
	return api.NotUsed
}

// narrowsUse holds for an edit that keeps part of a right because that part was used.
func (p *Planner) narrowsUse(e edit) bool {
	return slices.ContainsFunc(p.affected(e), func(at boundSubject) bool {
		return e.action == narrowBinding && len(p.usedNamespaces(at)) > 0 || e.action == restrictNames && len(p.usedNames(at)) > 0
	})
}

// listsNote names the readers that are left whose lists and watches keep a rule from being narrowed to names.
func (p *Planner) listsNote(remaining []api.Access) []string {
	const named = 5
	var listers []string
	for i := range remaining {
		subject := remaining[i].Subject
		lists := slices.ContainsFunc(p.index.bySubject[subject], func(binding int) bool {
			return slices.ContainsFunc(p.uses(boundSubject{binding, subject}), func(u *auditlog.RequestGroup) bool {
				return u.Action == auditlog.Read && u.Request.Verb != "get" && u.Request.Name == ""
			})
		})
		if lists {
			listers = append(listers, subject.String())
		}
	}
	if len(listers) == 0 {
		return nil
	}
	return []string{"A list or a watch cannot be narrowed to names, and the audit log shows one by " + english.Some(listers, named) + "."}
}
