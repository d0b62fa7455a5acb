package argocd

import (
	"slices"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// Grant says whether a subject gets something.
type Grant struct {
	Given bool
	// If is what must hold, where the input does not show it.
	If string
}

// IfUnreadPolicy is the doubt about a line, a role or a pattern that is not valid, is given elsewhere or is not kept.
const IfUnreadPolicy = "a part of Argo CD's policy that the audit could not read lets it deploy"

// possibility is one way to get something, with the condition that it has even where the policy allows it.
type possibility struct {
	allowed   inventory.Answer
	condition string
}

// surest is the first way that the policy allows or, without one, a doubt about any that it may allow.
func surest(ways ...possibility) Grant {
	grant := Grant{}
	for _, way := range ways {
		switch way.allowed {
		case inventory.Yes:
			return Grant{Given: true, If: way.condition}
		case inventory.Unknown:
			grant = Grant{Given: true, If: IfUnreadPolicy}
		case inventory.No:
		}
	}
	return grant
}

var writes = []string{"create", "update"}

// IsAdmin reports whether the subject has role:admin, with no rule that takes the projects away from it.
func (r Rights) IsAdmin() bool {
	return r.hasRole(AdminRole) && r.May("projects", writes...) == inventory.Yes
}

// Views says whether the subject may view some Application.
func (r Rights) Views() Grant {
	return Grant{Given: r.May("applications", "get") != inventory.No}
}

// Deploys says whether the subject decides what runs in a project's destinations.
func (r Rights) Deploys(project string) Grant {
	reaches := func(rule inventory.ArgoRule) bool {
		_, exists := r.policy.objectIn(project, rule.Object)
		return exists != inventory.No
	}
	if !slices.ContainsFunc(r.rules, reaches) {
		return Grant{} // Most subjects have rules for a few projects only.
	}
	return surest(
		possibility{allowed: r.mayIn(project, "applications", writes...)},
		possibility{allowed: r.mayIn(project, "applicationsets", writes...)},
		possibility{r.mayIn(project, "applications", "override"), "it may also sync an Application, with manifests of its own"},
		possibility{r.mayIn(project, "applications", workloadUpdates...), "an Application there has a workload for it to change"},
		possibility{r.mayIn(project, "exec", "create"), "Argo CD's terminal is on, and a pod that it opens has that access"},
	)
}

// workloadUpdates are the actions by which a rule lets a subject patch an Application's own resources.
var workloadUpdates = []string{
	"update//Pod/*/*", "update/apps/Deployment/*/*", "update/apps/StatefulSet/*/*", "update/apps/DaemonSet/*/*", "update/batch/CronJob/*/*",
}

// Unbounded says whether the subject escapes the bounds of the projects: it changes one, whose roles it can then give
// itself, or it deploys in one that the input lacks. Argo CD makes the project default, which allows everything.
func (r Rights) Unbounded(ps *Projects) Grant {
	inDefault := Grant{}
	if ps.ByName[defaultProject] == nil {
		inDefault = r.Deploys(defaultProject)
	}
	isMissing := func(pattern string) bool { return !ps.Complete && !ps.has(pattern, r.policy) }
	inMissing := slices.ContainsFunc(r.projectPatterns("applications", writes...), isMissing)
	unreadRole := inventory.No
	if r.hasRole(addons.Unknown) {
		unreadRole = inventory.Unknown
	}
	return surest(
		possibility{allowed: r.May("projects", writes...)},
		possibility{inventory.AnswerOf(inDefault.Given), inDefault.If},
		possibility{r.May("accounts", "update"), "it takes over a local account of Argo CD that is an admin"},
		possibility{inventory.AnswerOf(inMissing), "a project that the policy names, and the input lacks, allows it"},
		possibility{allowed: unreadRole},
	)
}

// has reports whether a pattern of a policy may match one of the projects.
func (ps *Projects) has(pattern string, policy *Policy) bool {
	if ps.ByName[pattern] != nil {
		return true
	}
	for name := range ps.ByName {
		if policy.match(pattern, name) != inventory.No {
			return true
		}
	}
	return false
}
