package impact

import (
	"testing"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

func TestWhichRequestsATakenTokenMayHaveMade(t *testing.T) {
	taken := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	deployer := ident.Account("ci", "deployer")
	step := func(resource, verb, namespace, name string) auditlog.RequestGroup {
		request := graph.RequestOf(&api.Right{Verb: verb, Resource: resource, Namespace: namespace})
		return auditlog.RequestGroup{Action: graph.LogActionOf(request), Request: request, Object: name, First: taken}
	}
	readToken := step("secrets", "get", "ci", "deployer-token")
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
		{"one that the input lacks", step("secrets", "get", "ci", "gone"), withSecret("gone"), true},
		{"one that it listed", step("secrets", "list", "", ""), withSecret("deployer-token"), true},
		{"one that it patched", step("secrets", "patch", "ci", "deployer-token"), withSecret("deployer-token"), true},
		{"a log that names no Secret", readToken, auditlog.RequestGroup{Subject: deployer}, true},
		{"a token that was requested with it", readToken, behind(deployer, api.ByToken), true},
		{"an impersonation with it", readToken, behind(deployer, api.ByImpersonation), true},
		{"the pod that it entered", step("pods/exec", "create", "ci", "runner-abc"), fromPod, true},
		{"the pod that it made", step("pods", "create", "ci", "runner-abc"), fromPod, true},
		{"the workload that it changed", step("deployments.apps", "patch", "ci", "runner"), fromPod, true},
		{"the token that it requested", step("serviceaccounts/token", "create", "ci", "deployer"), auditlog.RequestGroup{Subject: deployer}, true},
		{"another token Secret", readToken, withSecret("other-token"), false},
		{"a Secret of another namespace", step("secrets", "list", "prod", ""), withSecret("deployer-token"), false},
		{"a pod's token", readToken, fromPod, false},
		{"another's token", readToken, behind(ident.User("bo"), api.ByToken), false},
		{"another pod", step("pods/exec", "create", "ci", "web"), fromPod, false},
	}
	for _, test := range tests {
		tokenSecret := inventory.DataObject{TokenOf: "deployer"}
		tokenSecret.ID = ident.Object{Kind: kinds.Secret, Namespace: "ci", Name: "deployer-token"}
		a := &assessment{Impact: &api.Impact{}, inv: &inventory.Inventory{Secrets: []inventory.DataObject{tokenSecret}}}
		stolen := a.newStolenTokens()
		a.take(stolen, &test.step)
		test.later.Last = taken.Add(time.Minute)
		if got := stolen.mayHaveMade(&test.later); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
		test.later.Last = taken.Add(-time.Minute)
		if stolen.mayHaveMade(&test.later) {
			t.Errorf("%s: a request before the theft counts", test.name)
		}
	}
}
