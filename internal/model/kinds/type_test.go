package kinds

import "testing"

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind, group, resource string
		builtin                           bool
	}{
		{"v1", Secret, "", "secrets", true},
		{"extensions/v1beta1", Ingress, "networking.k8s.io", "ingresses", true},
		{"extensions/v1beta1", Deployment, "apps", "deployments", true},
		{"authorization.openshift.io/v1", Role, RBACGroup, "roles", true},
		{"gateway.networking.k8s.io/v1", "Gateway", "gateway.networking.k8s.io", "gateways", false},
		{"example.com/v1", "Policy", "example.com", "policies", false},
	} {
		got := TypeOf(c.apiVersion, c.kind)
		if got.Group != c.group || got.GuessResource() != c.resource || got.Builtin() != c.builtin {
			t.Errorf("%+v: got the group %q, the resource %q and builtin %t", c, got.Group, got.GuessResource(), got.Builtin())
		}
	}
}

func TestMisspelt(t *testing.T) {
	for typed, want := range map[Type]string{
		{Kind: "secret"}:                       Secret,
		{Group: RBACGroup, Kind: "Role "}:      Role,
		{Kind: Secret}:                         "",
		{Group: "example.com", Kind: "secret"}: "",
	} {
		if got, _ := typed.Misspelt(); got != want {
			t.Errorf("%v: got %q, want %q", typed, got, want)
		}
	}
}
