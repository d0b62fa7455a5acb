package graph

import (
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/rbac"
)

func TestEveryRouteIsWhole(t *testing.T) {
	for _, route := range routes {
		if route.LeadsTo != nil && len(route.Permissions) == 0 {
			t.Errorf("%s has LeadsTo and no permission", route.Name)
		}
		text := action{request: rbac.Request{Verb: "get", Resource: "secrets"}}.text(route)
		if strings.Contains(text, "{") || text == "" && route.Phrases.Becomes == "" {
			t.Errorf("%s has the action %q", route.Name, text)
		}
	}
}

func TestTheActionOfALoggedRequest(t *testing.T) {
	tests := []struct{ verb, resource, want string }{
		{"watch", "secrets", "read"},
		{"create", "secrets", "secret-write"},
		{"deletecollection", "secrets", "secret-write"},
		{"get", "secrets.example.com", ""},
		{"get", "pods/exec", "exec"},
		{"create", "pods/attach", "exec"},
		{"update", "nodes/proxy", "node-proxy"},
		{"patch", "pods/ephemeralcontainers", "ephemeral-container"},
		{"get", "pods/ephemeralcontainers", ""},
		{"create", "pods", "pod-create"},
		{"patch", "pods", ""},
		{"create", "deployments.apps", "workload-write"},
		{"patch", "jobs.batch", "workload-write"},
		{"patch", "deployments.apps/scale", ""},
		{"delete", "deployments.apps", ""},
		{"create", "serviceaccounts/token", "token-request"},
		{"update", "rolebindings.rbac.authorization.k8s.io", "rbac-write"},
		{"list", "roles.rbac.authorization.k8s.io", ""},
		{"update", "certificatesigningrequests.certificates.k8s.io/approval", "certificate-request"},
		{"get", "", ""},
	}
	for _, test := range tests {
		got := ""
		if logged := LogActionOf(RequestOf(&api.Right{Verb: test.verb, Resource: test.resource})); logged != nil {
			got = logged.Name
		}
		if got != test.want {
			t.Errorf("%s %s: got %q, want %q", test.verb, test.resource, got, test.want)
		}
	}
}

func TestARightGivesBackItsRequest(t *testing.T) {
	for _, request := range []rbac.Request{
		{},
		{Verb: "get", Resource: "secrets", Namespace: "prod", Name: "tls.key"},
		{Verb: "create", Resource: "pods/exec"},
		{Verb: "patch", Group: "apps", Resource: "deployments"},
		{Verb: "update", Group: certificatesGroup, Resource: "certificatesigningrequests/approval"},
		{Verb: "request-serviceaccounts-token-audience", Resource: "https://kubernetes.default.svc"},
	} {
		if got := RequestOf(new(RightTo(request))); got != request {
			t.Errorf("got %+v, want %+v", got, request)
		}
	}
}

func TestTheTextOfAStep(t *testing.T) {
	db, deployer := ident.Scope{Namespace: "prod", Name: "db"}, ident.Account("ci", "deployer")
	createPod := api.Right{Verb: "create", Resource: "pods", Namespace: "ci"}
	exec := api.Right{Verb: "create", Resource: "pods/exec"}
	tests := []struct {
		start, end *Route
		step       api.Step
		want       string
	}{
		{read, read, api.Step{Right: api.Right{Verb: "watch", Resource: "secrets"}, Secrets: db}, "watches Secrets in any namespace"},
		{podCreate, podCreate, api.Step{Right: createPod, Becomes: deployer}, "creates Pods in ci → runs as ci/deployer"},
		{podCreate, hostAccess, api.Step{Right: createPod, Becomes: ident.AnyNode}, "creates Pods in ci → takes over a node"},
		{podExec, podExec, api.Step{Right: exec, Becomes: deployer}, "execs into a pod in any namespace → takes the token of ci/deployer"},
		{bind, bind, api.Step{Object: ident.Object{Kind: "ClusterRole", Name: "{where}"}}, "binds ClusterRole {where} to itself"},
		{
			impersonate, impersonate,
			api.Step{Right: api.Right{Cloud: &api.CloudGrant{Role: "Admin", Scope: "ci"}}, Becomes: deployer},
			"impersonates ci/deployer (by Admin on ci)",
		},
		{
			operator, operator,
			api.Step{Through: &api.Through{Title: "Builder", Does: "signs in", Pods: true}, Becomes: deployer},
			"signs in → has Builder run a pod as ci/deployer",
		},
	}
	for _, test := range tests {
		if got := stepText(&test.step, test.start, test.end); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestTheTextOfACondition(t *testing.T) {
	for want, c := range map[string]condition{
		"a pod web runs":             {"a pod {name} runs", ident.Object{Kind: "Pod", Name: "web"}},
		"a pod runs":                 {"a pod {name} runs", ident.Object{Kind: "Pod"}},
		"Secret ci/token is mutable": {"{object} is mutable", ident.Object{Kind: "Secret", Namespace: "ci", Name: "token"}},
		"a cloud's own {name} stays": {phrase: "a cloud's own {name} stays"},
	} {
		if got := c.text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
