package decode

import (
	"maps"
	"testing"

	"secret-audit/internal/source"
)

func TestDecode(t *testing.T) {
	for name, test := range map[string]struct{ apiVersion, kind, fields, want string }{
		"the default namespace":   {"v1", "Secret", `{"metadata": {"name": "db"}}`, "Secret shop/db"},
		"a kind in no namespace":  {"v1", "Node", `{"metadata": {"name": "a", "namespace": "b"}}`, "Node a"},
		"a generated name":        {"v1", "Pod", `{"metadata": {"generateName": "web-"}}`, "Pod shop/web-"},
		"a number for text":       {"v1", "Secret", `{"metadata": {"name": 7}}`, "Secret shop/7"},
		"a variable for a list":   {"v1", "Pod", `{"metadata": {"name": "a"}, "spec": {"volumes": "${VOLUMES}"}}`, "Pod shop/a"},
		"a password for a name":   {"v1", "Secret", `{"metadata": {"name": "Zebra77horse"}}`, "Secret shop/…"},
		"no name":                 {"v1", "Secret", `{}`, "Secret: metadata.name must be set"},
		"text for a list":         {"v1", "Pod", `{"spec": {"volumes": "none"}}`, "Pod: spec.volumes must be a list"},
		"a password in the path":  {"v1", "Secret", `{"data": {"Zebra77horse": []}}`, "Secret: data.… must be text"},
		"a fault in the template": {"apps/v1", "Deployment", `{"spec": {"template": []}}`, "Deployment: spec.template must be a mapping"},
	} {
		var got string
		o, err := Decode(source.Object{APIVersion: test.apiVersion, Kind: test.kind, JSON: []byte(test.fields)}, "shop")
		if err != nil {
			got = err.Error()
		} else {
			got = o.ID.String()
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestSecretValues(t *testing.T) {
	data := Data{
		Data:       map[string]string{"encoded": "YQ==", "variable": "${A}", "both": "YQ=="},
		StringData: map[string]string{"both": "b"},
	}
	want := map[string]string{"encoded": "a", "variable": "${A}", "both": "b"}
	if got := data.SecretValues(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
