package graph_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/testutil/synth"
)

// reached lists which of the test's Secrets ann reaches on a server of some version.
func reached(t *testing.T, w world, version string) (found []string) {
	t.Helper()
	reach := buildWith(t, w.objects(), graph.Options{Version: version}).Reach(ident.User("ann"), api.Indirect)
	for _, secret := range secrets {
		if reach.Has(secret) {
			found = append(found, secret.String())
		}
	}
	return found
}

func TestExecNeedsCreateFrom135(t *testing.T) {
	for _, c := range []struct {
		verb, version string
		want          []string
	}{
		{"get", "1.34", []string{"x/b"}},
		{"get", "1.35", nil},
		{"get", "v1.36.2", nil},
		{"get", "", []string{"x/b"}},
		{"create", "1.34", []string{"x/b"}},
		{"create", "1.35", []string{"x/b"}},
	} {
		w := world{
			grants: []grant{{namespace: "x", right: [3]string{c.verb, "", "pods/exec"}, subject: synth.User("ann")}},
			pods:   []pod{{namespace: "x", name: "a", account: "a", secret: "b"}},
		}
		if diff := cmp.Diff(c.want, reached(t, w, c.version)); diff != "" {
			t.Errorf("%s on %q: %s", c.verb, c.version, diff)
		}
	}
}

func TestConstrainedImpersonationGivesWhatBothSidesMay(t *testing.T) {
	const authentication = "authentication.k8s.io"
	ann := func(namespace, name, verb, group, resource string) grant {
		return grant{namespace: namespace, name: name, right: [3]string{verb, group, resource}, subject: synth.User("ann")}
	}
	get := [3]string{"get", "", "secrets"}
	targets := []grant{
		{namespace: "x", right: get, subject: synth.Account("x", "a")},
		{namespace: "y", right: get, subject: synth.Account("x", "a")},
		{namespace: "z", right: get, subject: synth.User("bob")},
		{namespace: "y", name: "b", right: get, subject: synth.Group("dba")},
		{namespace: "z", right: [3]string{"create", "", "pods"}, subject: synth.Account("x", "a")},
		{namespace: "z", right: [3]string{"patch", "", "pods"}, subject: synth.Account("x", "a")},
	}
	asAccount := ann("x", "a", "impersonate:serviceaccount", authentication, "serviceaccounts")
	accountGets := ann("", "", "impersonate-on:serviceaccount:get", "", "secrets")
	createsOnePod := ann("z", "new", "impersonate-on:serviceaccount:create", "", "pods")
	patchesOnePod := ann("z", "new", "impersonate-on:serviceaccount:patch", "", "pods")
	asBob := ann("", "bob", "impersonate:user-info", authentication, "users")
	asGroup := ann("", "dba", "impersonate:user-info", authentication, "groups")
	userGets := ann("", "", "impersonate-on:user-info:get", "", "secrets")
	asNode := ann("", "", "impersonate:arbitrary-node", authentication, "nodes")
	nodeGets := ann("", "", "impersonate-on:arbitrary-node:get", "", "secrets")

	for _, c := range []struct {
		name, version string
		rights        []grant
		want          []string
	}{
		{"an account", "1.36", []grant{asAccount, accountGets}, []string{"x/a", "x/b", "y/a", "y/b"}},
		{"an unknown version", "", []grant{asAccount, accountGets}, []string{"x/a", "x/b", "y/a", "y/b"}},
		{"an older server", "1.35", []grant{asAccount, accountGets}, nil},
		{"the identity alone", "1.36", []grant{asAccount}, nil},
		{"the request alone", "1.36", []grant{accountGets}, nil},
		{"a request in another mode", "1.36", []grant{asAccount, userGets}, nil},
		{"one Secret", "1.36", []grant{asAccount, ann("y", "a", "impersonate-on:serviceaccount:get", "", "secrets")}, []string{"y/a"}},
		{"a verb that the account lacks", "1.36", []grant{asAccount, ann("", "", "impersonate-on:serviceaccount:list", "", "secrets")}, nil},
		{"applying one pod", "1.36", []grant{asAccount, createsOnePod, patchesOnePod}, []string{"z/a", "z/b"}},
		{"a user", "1.36", []grant{asBob, userGets}, []string{"z/a", "z/b"}},
		{"a group without a user", "1.36", []grant{asGroup, userGets}, nil},
		{"a group with a user", "1.36", []grant{asBob, asGroup, userGets}, []string{"y/b", "z/a", "z/b"}},
		{"a node", "1.36", []grant{asNode, nodeGets}, []string{"z/b"}},
	} {
		w := world{grants: slices.Concat(targets, c.rights), pods: []pod{{namespace: "z", name: "a", account: "a", secret: "b"}}}
		if diff := cmp.Diff(c.want, reached(t, w, c.version)); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}
