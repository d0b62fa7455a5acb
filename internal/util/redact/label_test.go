package redact

import (
	"maps"
	"testing"
)

func TestLabels(t *testing.T) {
	const (
		id        = "3f2b8c1d-9a4e-4f6b-8c7d-1e2f3a4b5c6d"
		generated = "a1B2c3D4" + "e5F6g7"
	)
	for _, c := range []struct {
		key, value string
		shown      bool
	}{
		{"app", "shop", true},
		{"cost-centre", "cc1234", true},
		{"version", "1.2.3-rc1", true},
		{"node.kubernetes.io/instance-type", "Standard_D4s_v3", true},
		{"topology.kubernetes.io/zone", "eu-west-1a", true},
		{"field.cattle.io/projectId", "p-x7k2m", true},
		{"unit", "B2B-Payments", true},
		{"tenant-id", id, true},
		{"project-key", "SHOP", true},
		{"bypass", "mesh", true},
		{"has-secret", "true", true},
		{"env", "${ENVIRONMENT}", true},
		{"db-password", "${PASSWORD}", true},
		{"db-password", "", true},
		{"password", "tulip", false},
		{"api-key", "tulip-anvil", false},
		{"example.com/DB_PASS", "tulip", false},
		{"project-key", "tulip1234", false},
		{"pod-template-hash", "5d4f8c7b9", false},
		{"note", "0123456789abcdef", false},
		{"note", generated, false},
		{"note", id, false},
		{"note", "Zebra77horse", false},
		{"note", "user:tulip@host", false},
		{"note", "${PASSWORD:-tulip}", false},
	} {
		want := map[string]string{c.key: Withheld}
		if c.shown {
			want[c.key] = c.value
		}
		got := Labels(map[string]string{c.key: c.value})
		if !maps.Equal(got, want) || !maps.Equal(Labels(got), want) {
			t.Errorf("%s=%s gives %v, and then %v", c.key, c.value, got, Labels(got))
		}
	}
	got := Labels(map[string]string{generated: "a", "example.com/" + generated: generated, "team": "b"})
	want := map[string]string{"#1": "a", "#2": Withheld, "team": "b"}
	if !maps.Equal(got, want) || !maps.Equal(Labels(got), want) {
		t.Errorf("keys give %v", got)
	}
}

func TestObjectName(t *testing.T) {
	for name, shown := range map[string]bool{
		"web-5d4f8c7b9a1c-x2x7k": true, "RELEASE-NAME-db-5d4f8c7b9a1c": true, "${APP}-db": true, "EC2NodeClass": true, "S3Bucket": true,
		"OAuth2Client": true, "Zebra77horse": false, "db-a1B2c3D4" + "e5F6g7": false,
	} {
		if got := ObjectName(name); (got == name) != shown {
			t.Errorf("%s gives %s", name, got)
		}
	}
}
