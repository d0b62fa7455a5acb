package extract

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/source"
)

var (
	fromFile     = source.Origin{Via: source.File}
	fromManifest = source.Origin{Via: source.File, Authored: true}
	fromServer   = source.Origin{Via: source.Live}
)

// inventoryOf extracts objects that are written in YAML.
func inventoryOf(t *testing.T, origin source.Origin, documents ...string) *inventory.Inventory {
	t.Helper()
	builder := NewBuilder()
	for _, document := range documents {
		body, err := yaml.YAMLToJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		var head struct{ APIVersion, Kind string }
		if err := json.Unmarshal(body, &head); err != nil {
			t.Fatal(err)
		}
		o, err := decode.Decode(source.Object{APIVersion: head.APIVersion, Kind: head.Kind, JSON: body, Origin: origin}, "default")
		if err != nil {
			t.Fatal(err)
		}
		builder.Add(o)
	}
	return builder.Finish()
}

func TestClusterIDs(t *testing.T) {
	const (
		first  = "11111111-2222-4333-8444-555555555555"
		second = "99999999-2222-4333-8444-555555555555"
	)
	namespace := func(name, uid string) string {
		return `{apiVersion: v1, kind: Namespace, metadata: {name: ` + name + `, uid: "` + uid + `", resourceVersion: "7"}}`
	}
	system := func(uid string) string { return namespace("kube-system", uid) }
	for name, test := range map[string]struct {
		origin    source.Origin
		documents []string
		want      []string
	}{
		"a dump":                {fromFile, []string{system(first)}, []string{first}},
		"a server":              {fromServer, []string{system(first)}, []string{first}},
		"an etcd backup":        {source.Origin{Via: source.Etcd}, []string{system(first)}, []string{first}},
		"two clusters":          {fromFile, []string{system(second), system(first), system(second)}, []string{first, second}},
		"a manifest":            {fromManifest, []string{system(first)}, nil},
		"a chart":               {source.Origin{Via: source.Helm}, []string{system(first)}, nil},
		"another namespace":     {fromFile, []string{namespace("default", first)}, nil},
		"no uid":                {fromFile, []string{system("")}, nil},
		"a name in its place":   {fromFile, []string{system("cluster-a")}, []string{"cluster-a"}},
		"a password in its uid": {fromFile, []string{system("Zebra77horse")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			inv := inventoryOf(t, test.origin, test.documents...)
			empty := &inventory.Inventory{}
			for _, kept := range []*inventory.Inventory{inv, inv.Overlay(empty, empty), inv.Overlay(inv, empty)} {
				var got []string
				for _, id := range kept.ClusterIDs {
					got = append(got, id.UID)
				}
				if diff := cmp.Diff(test.want, got); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}
