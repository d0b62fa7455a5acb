package inventory

import (
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
)

func TestAccountMissing(t *testing.T) {
	listed := &Inventory{
		Listings:   []Listing{{Kind: kinds.Namespace}, {Kind: kinds.ServiceAccount}},
		Namespaces: []Namespace{{Entry: Entry{ID: ident.Object{Kind: kinds.Namespace, Name: "ci"}}}},
		Accounts:   []Account{{Entry: Entry{ID: ident.Object{Kind: kinds.ServiceAccount, Namespace: "ci", Name: "runner"}}}},
	}
	partial := &Inventory{Listings: []Listing{{Kind: kinds.ServiceAccount, Namespace: "ci"}}}
	for name, c := range map[string]struct {
		inv             *Inventory
		account         ident.Subject
		missing, unseen bool
	}{
		"held":                          {listed, ident.Account("ci", "runner"), false, false},
		"absent":                        {listed, ident.Account("ci", "gone"), true, false},
		"default":                       {listed, ident.Account("ci", "default"), false, false},
		"default, in no namespace":      {listed, ident.Account("gone", "default"), true, false},
		"in the one listed namespace":   {partial, ident.Account("ci", "gone"), true, false},
		"in a namespace that is unseen": {partial, ident.Account("prod", "gone"), false, true},
		"in files":                      {&Inventory{}, ident.Account("ci", "gone"), false, false},
	} {
		missing, unseen := c.inv.AccountMissing(c.account), c.inv.Unseen(kinds.ServiceAccount, c.account.Namespace)
		if missing != c.missing || unseen != c.unseen {
			t.Errorf("%s: missing is %t, and unseen %t", name, missing, unseen)
		}
	}
}

func TestEditable(t *testing.T) {
	id := func(kind, name string) ident.Object { return ident.Object{Kind: kind, Namespace: "prod", Name: name} }
	deployment, replicaSet, pod := id(kinds.Deployment, "api"), id(kinds.ReplicaSet, "api-1"), id(kinds.Pod, "api-1-a")
	inv := &Inventory{Workloads: []Workload{{Entry: Entry{ID: deployment}}, {Entry: Entry{ID: replicaSet}, Owner: deployment}}}
	for owner, want := range map[ident.Object]ident.Object{
		replicaSet:               deployment,
		id(kinds.Job, "absent"):  id(kinds.Job, "absent"),
		id(kinds.Node, "worker"): pod,
		{}:                       pod,
	} {
		if got := inv.Editable(pod, owner); got != want {
			t.Errorf("a pod of %s: got %s, want %s", owner, got, want)
		}
	}
}

func TestCanonicalARN(t *testing.T) {
	const role = "arn:aws:iam::111122223333:role/deploy"
	for name, want := range map[string]string{
		"arn:aws:iam::111122223333:role/Deploy":                 role,
		"arn:aws:iam::111122223333:role/teams/ci/deploy":        role,
		"arn:aws:sts::111122223333:assumed-role/deploy/session": role,
		"Ann@example.com": "ann@example.com",
	} {
		if got := CanonicalARN(name); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestTemplates(t *testing.T) {
	for _, c := range []struct {
		template Template
		name     string
		want     bool
	}{
		{"admin", "admin", true},
		{"admin:{{SessionName}}", "admin:ann", true},
		{"admin:{{SessionName}}", "admin:ann@example.com", false},
		{"admin:{{SessionNameRaw}}", "admin:ann@example.com", true},
		{"{{SessionName}}", "system:kube-scheduler", false},
		{"a.{{SessionName}}", "axann", false},
	} {
		if got := c.template.Matcher()(c.name); got != c.want {
			t.Errorf("%s can become %s: %t", c.template, c.name, got)
		}
	}
}
