package graph

import (
	"secret-audit/internal/api"
	"secret-audit/internal/model/rbac"
)

const admissionGroup = "admissionregistration.k8s.io"

var (
	admissionRoute = &route{name: api.Admission, level: conditional}
	nextWrite      = when(api.SecretWrittenAgain)

	writeWebhooks = []*permission{
		permissionTo("create update patch", admissionGroup, "mutatingwebhookconfigurations").onCluster(),
		permissionTo("create update patch", admissionGroup, "validatingwebhookconfigurations").onCluster(),
	}
	writePolicies       = permissionTo("create update patch", admissionGroup, "mutatingadmissionpolicies").onCluster()
	writePolicyBindings = permissionTo("create update patch", admissionGroup, "mutatingadmissionpolicybindings").onCluster()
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

func (b *builder) admissionWebhook(who *principal) {
	for _, r := range who.own(writeWebhooks...) {
		if r, ok := usableWrite(r); ok {
			who.add(admissionRoute, r, b.secrets("", ""), nextWrite)
		}
	}
}

// admissionPolicy: mutating policies are on by default from 1.36, and do nothing until they are bound.
func (b *builder) admissionPolicy(who *principal) {
	if !b.since(36) {
		return
	}
	for p := range pairs(who.all(writePolicies), who.all(writePolicyBindings)) {
		policy, writes := usableWrite(p.a)
		binding, binds := usableWrite(p.b)
		if writes && binds {
			who.addTogether(admissionRoute, []right{policy, binding}, b.secrets("", ""), nextWrite)
		}
	}
}
