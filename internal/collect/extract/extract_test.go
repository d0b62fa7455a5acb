package extract

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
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
		builder.Add(decoded(t, origin, document))
	}
	return builder.Finish()
}

func decoded(t *testing.T, origin source.Origin, document string) *decode.Object {
	t.Helper()
	body, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	var head struct{ APIVersion, Kind string }
	if err := json.Unmarshal(body, &head, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	o, err := decode.Decode(source.Object{APIVersion: head.APIVersion, Kind: head.Kind, JSON: body, Origin: origin}, "default")
	if err != nil {
		t.Fatal(err)
	}
	return o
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
		"a dump in git":         {fromManifest, []string{system(first)}, []string{first}},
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

func TestWhatCountsAsADump(t *testing.T) {
	for name, test := range map[string]struct {
		origin   source.Origin
		metadata string
		observed bool
	}{
		"a stored object":             {fromFile, `uid: a, resourceVersion: "7"`, true},
		"a server-side dry run":       {fromFile, `uid: a, creationTimestamp: "2026-03-02T09:00:00Z"`, false},
		"a manifest with pasted text": {fromManifest, `uid: a, resourceVersion: "7"`, false},
		"a live object":               {fromServer, `uid: a`, true},
	} {
		inv := inventoryOf(t, test.origin, `{apiVersion: v1, kind: Secret, metadata: {name: db, `+test.metadata+`}}`)
		if got := inv.Secrets[0].Observed; got != test.observed {
			t.Errorf("%s: observed is %t", name, got)
		}
	}
}

func TestImmutableTokens(t *testing.T) {
	withoutValues := source.Origin{Via: source.Live, ValuesWithheld: true}
	for name, test := range map[string]struct {
		origin         source.Origin
		managers, body string
		sure, possible bool
	}{
		"listed with the field":    {withoutValues, `{fieldsV1: {"f:type": {}}}, {fieldsV1: {"f:immutable": {}}}`, "", false, true},
		"listed without the field": {withoutValues, `{fieldsV1: {"f:type": {}}}`, "", false, false},
		"listed without managers":  {withoutValues, ``, "", false, true},
		"read, and immutable":      {fromServer, `{fieldsV1: {"f:immutable": {}}}`, "immutable: true", true, false},
		"read, and mutable":        {fromServer, `{fieldsV1: {"f:immutable": {}}}`, "immutable: false", false, false},
	} {
		secret := inventoryOf(t, test.origin, `{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token,
  metadata: {name: token, managedFields: [`+test.managers+`]}, `+test.body+`}`).Secrets[0]
		if secret.Immutable != test.sure || secret.MayBeImmutable != test.possible {
			t.Errorf("%s: immutable is %t, and may be %t", name, secret.Immutable, secret.MayBeImmutable)
		}
	}
}

func TestAnInitContainerHoldsItsSecretsWhileItRuns(t *testing.T) {
	pod := func(name, state string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: ` + name + `, resourceVersion: "7"},
  spec: {containers: [{name: web}], initContainers: [{name: migrate, envFrom: [{secretRef: {name: db}}]}]},
  status: {initContainerStatuses: [{name: migrate, state: ` + state + `}]}}`
	}
	// Replicas have one spec, and differ only in their status.
	pods := []string{pod("a", `{terminated: {}}`), pod("b", `{running: {startedAt: "2026-03-02T09:00:00Z"}}`), pod("c", `{waiting: {}}`)}
	for name, test := range map[string]struct {
		origin source.Origin
		want   []int
	}{
		"a cluster":                     {fromServer, []int{0, 1, 0}},
		"a manifest, which has no pods": {fromManifest, []int{0, 0, 0}},
	} {
		var got []int
		for _, w := range inventoryOf(t, test.origin, pods...).Workloads {
			got = append(got, len(w.HeldSecrets()))
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestASettingThatRestsOnAWithheldLabelIsUnknown(t *testing.T) {
	store := func(selector string) string {
		return `{apiVersion: external-secrets.io/v1, kind: ClusterSecretStore, metadata: {name: a},
  spec: {conditions: [{namespaceSelector: {matchLabels: ` + selector + `}}]}}`
	}
	for _, test := range []struct{ document, setting, want string }{
		{store(`{team: payments}`), "selectors", "team=payments"},
		{store(`{db-password: tulip-anvil}`), "selectors", addons.Unknown},
		{`{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {generate.kyverno.io/source-name: db}}}`, "source-name", "db"},
		{`{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {generate.kyverno.io/source-name: Zebra77horse}}}`, "source-name", addons.Unknown},
	} {
		got := inventoryOf(t, fromFile, test.document).Readings[0].Values[test.setting]
		if diff := cmp.Diff([]string{test.want}, got); diff != "" {
			t.Errorf("%s: %s", test.document, diff)
		}
	}
}

// A live run asks for the inventory while it is still listing.
func TestPodsJoinTheirSetAfterAnEarlyFinish(t *testing.T) {
	builder := NewBuilder()
	for _, name := range []string{"web-1", "db-1", "web-2"} {
		fields := `{"metadata": {"name": "` + name + `", "ownerReferences": [{"kind": "Job", "name": "` + name[:2] + `", "controller": true}]}}`
		o, err := decode.Decode(source.Object{APIVersion: "v1", Kind: "Pod", JSON: []byte(fields), Origin: fromServer}, "default")
		if err != nil {
			t.Fatal(err)
		}
		builder.Add(o)
		builder.Finish()
	}
	got := map[string]int{}
	for _, w := range builder.Finish().Workloads {
		got[w.ID.Name] = len(w.Pods)
	}
	if diff := cmp.Diff(map[string]int{"db-1": 1, "web-1": 2}, got); diff != "" {
		t.Error(diff)
	}
}
