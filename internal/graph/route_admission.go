package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/rbac"
)

const admissionGroup = "admissionregistration.k8s.io"

// Whoever writes a webhook configuration receives Secrets as they are next written. From 1.36, a mutating admission policy with its
// binding does the same. A controller that injects a CA can read every Secret this way, even if its rule has `resourceNames`.
//
// To close it, keep these kinds to administrators.
var interceptWrites = &Route{
	Name:          api.Admission,
	Level:         conditional,
	Permissions:   writeWebhooks,
	Phrases:       Phrases{Action: "{request}", Reads: "intercepts"},
	RoleEdges:     addWebhookEdges,
	IdentityEdges: addPolicyEdges,
}

var (
	nextWrite = when("the Secret, or a pod beside it, is written again")

	writeWebhooks = []*permission{
		permissionTo(writeVerbs, admissionGroup, "mutatingwebhookconfigurations").onCluster(),
		permissionTo(writeVerbs, admissionGroup, "validatingwebhookconfigurations").onCluster(),
	}
	writePolicies       = permissionTo(writeVerbs, admissionGroup, "mutatingadmissionpolicies").onCluster()
	writePolicyBindings = permissionTo(writeVerbs, admissionGroup, "mutatingadmissionpolicybindings").onCluster()
)

// usableWrite drops a right to create certain names, which by itself allows nothing.
// With patch beside it, the patch is found as a right of its own.
func usableWrite(r right) (right, bool) {
	if r.verb != "create" || r.name == "" {
		return r, true
	}
	for _, r.verb = range []string{"update", "patch"} {
		if rbac.Matches(&r.rule.PolicyRule, r.request()) {
			return r, true
		}
	}
	return r, false
}

func addWebhookEdges(b *builder, route *Route, who *principal) {
	for _, r := range who.own(route.Permissions...) {
		if r, ok := usableWrite(r); ok {
			who.add(route, r, b.secrets("", ""), nextWrite)
		}
	}
}

// addPolicyEdges is for mutating policies, which are on by default from 1.36, and do nothing until they are bound.
func addPolicyEdges(b *builder, route *Route, who *principal) {
	if !b.since(36) {
		return
	}
	for p := range pairs(who.all(writePolicies), who.all(writePolicyBindings)) {
		policy, writes := usableWrite(p.a)
		binding, binds := usableWrite(p.b)
		if writes && binds {
			who.addTogether(route, []right{policy, binding}, b.secrets("", ""), nextWrite)
		}
	}
}
