package whodid

import (
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
)

func TestWhichListARequestIsIn(t *testing.T) {
	tests := []struct {
		verb, resource, namespace, name string
		outcome                         auditlog.Outcome
		want                            string
	}{
		{"get", "secrets", "prod", "db", auditlog.Succeeded, "reads"},
		{"list", "secrets", "", "", auditlog.Succeeded, "reads"},
		{"get", "secrets", "prod", "other", auditlog.Succeeded, ""},
		{"get", "secrets", "prod", "db", auditlog.Failed, ""},
		{"get", "secrets", "prod", "db", auditlog.Denied, "denied"},
		{"patch", "secrets", "prod", "db", auditlog.Succeeded, "steps"},
		{"update", "secrets", "prod", "db", auditlog.Succeeded, ""},
		{"get", "pods/exec", "prod", "api", auditlog.Failed, "steps"},
		{"get", "pods/exec", "ci", "runner", auditlog.Succeeded, ""},
		{"create", "pods", "prod", "new", auditlog.DryRun, ""},
		{"get", "nodes/proxy", "", "node-a", auditlog.Succeeded, "steps"},
		{"create", "rolebindings.rbac.authorization.k8s.io", "prod", "new", auditlog.Succeeded, ""},
	}
	for _, test := range tests {
		request := graph.RequestOf(&api.Right{Verb: test.verb, Resource: test.resource, Namespace: test.namespace})
		made := auditlog.RequestGroup{Subject: ident.User("ann"), Request: request, Object: test.name, Action: graph.LogActionOf(request), Outcome: test.outcome}
		asked := inquiry{Log: &auditlog.Log{Uses: []auditlog.RequestGroup{made}}, Secrets: ident.Scope{Namespace: "prod", Name: "db"}}
		var doc api.Activity
		asked.fill(&doc)
		got := ""
		for name, list := range map[string][]api.LoggedAccess{"reads": doc.Reads, "steps": doc.Steps, "denied": doc.Denied, "deliveries": doc.Deliveries} {
			if len(list) > 0 {
				got += name
			}
		}
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
