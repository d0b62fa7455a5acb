package role

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"secret-audit/internal/testutil/commandtest"
)

// serve answers discovery with the group route.openshift.io, and with other groups that are down.
func serve(t *testing.T, otherGroups string) string {
	t.Helper()
	replies := map[string]string{
		"/version": `{"gitVersion": "v1.34.0"}`,
		"/api":     `{"versions": []}`,
		"/apis":    `{"groups": [{"name": "route.openshift.io", "versions": [{"groupVersion": "route.openshift.io/v1", "version": "v1"}]}` + otherGroups + `]}`,
		"/apis/route.openshift.io/v1": `{"groupVersion": "route.openshift.io/v1", "resources": [
			{"name": "routes", "kind": "Route", "verbs": ["list"]},
			{"name": "shards", "kind": "Shard", "verbs": ["list"]},
			{"name": "reviews", "kind": "Review", "verbs": ["create"]}]}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		reply, known := replies[r.URL.Path]
		if !known {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = w.Write([]byte(reply))
	}))
	t.Cleanup(server.Close)
	return "--server " + server.URL
}

func TestRole(t *testing.T) {
	whole := serve(t, "")
	partial := serve(t, `, {"name": "down.example.com", "versions": [{"groupVersion": "down.example.com/v1", "version": "v1"}]}`)
	commandtest.Check(t, NewCommand, nil, []commandtest.Case{
		{Args: whole, Out: `(?s)name: secret-audit\n.*replicationcontrollers, serviceaccounts\].*resources: \[shards\]`},
		{Args: whole + " --secrets", Out: `(?s)name: secret-audit-full\n.*secrets, serviceaccounts\].*resources: \[routes, shards\]`},
		{Args: partial, Out: `resources: \[shards\]`, Err: `not seen`},
		{Args: "", Err: `no cluster in your kubeconfig`},
	})
}
