package remediation

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/testutil/synth"
)

// tenants have two groups each, and every tenth has an operator that reads all Secrets.
func tenants(n int) (all []synth.Object) {
	for i := range n {
		ns := synth.Namespace(i)
		all = append(all, &corev1.Secret{ObjectMeta: synth.Named(ns, "db")},
			synth.Bind(ns, "admins", kinds.ClusterRole, "admin", synth.Group(ns+"-admins")), synth.Bind(ns, "devs", kinds.ClusterRole, "edit", synth.Group(ns+"-devs")))
		if i%10 == 0 {
			all = append(all, synth.Grant("", "op-"+ns, synth.Rule("get", "", "secrets"), synth.Account(ns, "op"))...)
		}
	}
	return all
}

func TestARankingFindsTheOperatorsAmongManyTenants(t *testing.T) {
	const n = 200
	o, err := New(t.Context(), clusterOf(t, tenants(n)...).inventory(t), Goal{Secrets: ident.Everything, Accepted: allowlist.Assume}).Rank(Top)
	if err != nil {
		t.Fatal(err)
	}
	if len(o.Changes) != Top || !o.Stopped {
		t.Fatalf("got %d changes, stopped %v", len(o.Changes), o.Stopped)
	}
	for _, c := range o.Changes {
		// The operator and both of its tenant's groups lose two in each other namespace.
		if c.Object.Namespace != "" || c.Removes < 3*2*(n-1) {
			t.Errorf("%s removes %d", c.Object, c.Removes)
		}
	}
}

func TestARankingSaysWhenEveryLinkIsMeant(t *testing.T) {
	const n = 300
	var all []synth.Object
	for i := range n {
		ns := synth.Namespace(i)
		team := synth.Group(ns + "-devs")
		all = append(all, synth.Bind(ns, "devs", kinds.ClusterRole, "edit", team, synth.Account("tools", "ci")), synth.Bind("tools", ns, kinds.ClusterRole, "edit", team))
	}
	o, err := New(t.Context(), clusterOf(t, all...).inventory(t), Goal{Secrets: ident.Everything, Accepted: allowlist.Assume}).Rank(Top)
	if err != nil {
		t.Fatal(err)
	}
	if len(o.Changes) > 0 || o.Stopped || o.RemainingCount != n {
		t.Errorf("got %d changes, stopped %v, %d readers left", len(o.Changes), o.Stopped, o.RemainingCount)
	}
}

func TestWhatARankingProposes(t *testing.T) {
	ann, ops := synth.User("ann"), synth.Group("ops")
	bind := func(namespace, name, role string, holders ...rbacv1.Subject) synth.Object {
		return synth.Bind(namespace, name, kinds.ClusterRole, role, holders...)
	}
	for name, test := range map[string]struct {
		objects []synth.Object
		want    []string
	}{
		"both bindings of one person go": {
			[]synth.Object{bind("", "one", "edit", ann), bind("", "two", "admin", ann)},
			[]string{"drop-subject ClusterRoleBinding one", "drop-subject ClusterRoleBinding two"},
		},
		"administrators come last": {
			append(synth.Grant("x", "read", synth.Rule("get", "", "secrets"), ann), bind("", "ops", "cluster-admin", ops)),
			[]string{"drop-subject RoleBinding x/read", "drop-subject ClusterRoleBinding ops"},
		},
		"a cluster-wide binding is narrowed to the subject's own namespace": {
			append(synth.Grant("", "read", synth.Rule("get", "", "secrets"), ann), bind("x", "own", "edit", ann)),
			[]string{"narrow-binding ClusterRoleBinding read"},
		},
		"a binding that teams have alike is meant": {
			[]synth.Object{bind("x", "own", "cluster-admin", ann), bind("y", "own", "cluster-admin", ops), bind("z", "own", "cluster-admin", synth.User("bo"))},
			nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			o, err := New(t.Context(), clusterOf(t, test.objects...).inventory(t), Goal{Secrets: ident.Everything, Accepted: allowlist.Assume}).Rank(Top)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, c := range o.Changes {
				got = append(got, fmt.Sprint(c.Action, " ", c.Object))
			}
			if !slices.Equal(got, test.want) || o.ExposureAfter != 0 {
				t.Errorf("got %q leaving %d, want %q", got, o.ExposureAfter, test.want)
			}
		})
	}
}

func BenchmarkRank(b *testing.B) {
	inv := clusterOf(b, slices.Collect(synth.Cluster(500))...).inventory(b)
	for b.Loop() {
		if _, err := New(b.Context(), inv, Goal{Secrets: ident.Everything, Accepted: allowlist.Assume}).Rank(Top); err != nil {
			b.Fatal(err)
		}
	}
}
