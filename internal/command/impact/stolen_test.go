package impact

import (
	"testing"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

func TestWhichRequestsATakenTokenMayHaveMade(t *testing.T) {
	taken := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	deployer := ident.Account("ci", "deployer")
	step := func(action auditlog.Action, verb, namespace, name string) auditlog.RequestGroup {
		return auditlog.RequestGroup{Action: action, Request: rbac.Request{Verb: verb, Namespace: namespace}, Object: name, First: taken}
	}
	readToken := step(auditlog.Read, "get", "ci", "deployer-token")
	withSecret := func(name string) auditlog.RequestGroup {
		return auditlog.RequestGroup{Subject: deployer, Origin: auditlog.Origin{TokenSecret: name}}
	}
	fromPod := auditlog.RequestGroup{Subject: deployer, Pod: ident.Object{Kind: kinds.Pod, Namespace: "ci", Name: "runner-abc"}}
	behind := func(subject ident.Subject, how api.Means) auditlog.RequestGroup {
		return auditlog.RequestGroup{Subject: ident.Account("prod", "api"), Behind: []api.Link{{Subject: subject, How: how}}}
	}
	tests := []struct {
		name        string
		step, later auditlog.RequestGroup
		want        bool
	}{
		{"the token Secret that it got", readToken, withSecret("deployer-token"), true},
		{"one that the input lacks", step(auditlog.Read, "get", "ci", "gone"), withSecret("gone"), true},
		{"one that it listed", step(auditlog.Read, "list", "", ""), withSecret("deployer-token"), true},
		{"one that it patched", step(auditlog.SecretWrite, "patch", "ci", "deployer-token"), withSecret("deployer-token"), true},
		{"a log that names no Secret", readToken, auditlog.RequestGroup{Subject: deployer}, true},
		{"a token that was requested with it", readToken, behind(deployer, api.ByToken), true},
		{"an impersonation with it", readToken, behind(deployer, api.ByImpersonation), true},
		{"the pod that it entered", step(auditlog.Exec, "create", "ci", "runner-abc"), fromPod, true},
		{"the pod that it made", step(auditlog.PodCreate, "create", "ci", "runner-abc"), fromPod, true},
		{"the workload that it changed", step(auditlog.WorkloadWrite, "patch", "ci", "runner"), fromPod, true},
		{"the token that it requested", step(auditlog.TokenRequest, "create", "ci", "deployer"), auditlog.RequestGroup{Subject: deployer}, true},
		{"another token Secret", readToken, withSecret("other-token"), false},
		{"a Secret of another namespace", step(auditlog.Read, "list", "prod", ""), withSecret("deployer-token"), false},
		{"a pod's token", readToken, fromPod, false},
		{"another's token", readToken, behind(ident.User("bo"), api.ByToken), false},
		{"another pod", step(auditlog.Exec, "create", "ci", "web"), fromPod, false},
	}
	for _, test := range tests {
		tokenSecret := inventory.DataObject{TokenOf: "deployer"}
		tokenSecret.ID = ident.Object{Kind: kinds.Secret, Namespace: "ci", Name: "deployer-token"}
		a := &assessment{Impact: &api.Impact{}, inv: &inventory.Inventory{Secrets: []inventory.DataObject{tokenSecret}}}
		l := a.newLoot()
		a.take(l, &test.step)
		test.later.Last = taken.Add(time.Minute)
		if got := l.mayHaveMade(&test.later); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
		test.later.Last = taken.Add(-time.Minute)
		if l.mayHaveMade(&test.later) {
			t.Errorf("%s: a request before the theft counts", test.name)
		}
	}
}
