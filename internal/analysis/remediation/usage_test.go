package remediation

import (
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/testutil/synth"
)

// The server lets a subject grant only the rights that it holds, so writing a role or a binding may be a use of any of them.
func TestTheRightsOfOneWhoGrantsRightsAreNotCalledUnused(t *testing.T) {
	request := func(user string, action *graph.LogAction, made rbac.Request) auditlog.RequestGroup {
		return auditlog.RequestGroup{Subject: ident.User(user), Groups: []string{}, Action: action, Outcome: auditlog.Succeeded, Request: made}
	}
	for name, test := range map[string]struct {
		writer, resource, namespace string
		want                        api.UseInLog
	}{
		"a binding in the namespace":     {"ann", "rolebindings", "x", api.NotRecorded},
		"a role in the namespace":        {"ann", "roles", "x", api.NotRecorded},
		"a ClusterRoleBinding":           {"ann", "clusterrolebindings", "", api.NotRecorded},
		"a binding in another namespace": {"ann", "rolebindings", "y", api.NotUsed},
		"a binding by someone else":      {"bo", "rolebindings", "x", api.NotUsed},
	} {
		t.Run(name, func(t *testing.T) {
			objects := append(
				synth.Grant("x", "read", synth.Rule("get", "", "secrets"), synth.User("ann")),
				synth.Grant(test.namespace, "grant", synth.Rule("create", rbacv1.GroupName, test.resource), synth.User("ann"), synth.User("bo"))...)
			log := &auditlog.Log{Coverage: api.LogCoverage{ShowsSecretReads: true}, Uses: []auditlog.RequestGroup{
				request("cy", auditlog.Read, rbac.Request{Verb: "get", Resource: "secrets", Namespace: "x", Name: "a"}),
				request(test.writer, auditlog.RBACWrite, rbac.Request{Verb: "create", Group: rbacv1.GroupName, Resource: test.resource, Namespace: test.namespace}),
			}}
			goal := Goal{Secrets: ident.Scope{Namespace: "x", Name: "a"}, Subject: ident.User("ann"), Accepted: allowlist.Assume, Log: log}
			plan, err := New(t.Context(), clusterOf(t, objects...).inventory(t), goal).Cut()
			if err != nil {
				t.Fatal(err)
			}
			if len(plan.Changes) != 1 || plan.Changes[0].Object.Name != "read" || plan.Changes[0].Use != test.want {
				t.Errorf("got %+v, want one change of read that is %s", plan.Changes, test.want)
			}
		})
	}
}
