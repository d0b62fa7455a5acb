package decode

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"secret-audit/internal/util/laxjson"
)

// sample has a field of every type that quickly takes.
type sample struct {
	Pod
	Role Role `json:",embed"`
}

const fullPod = `{
  "metadata": {"name": "a", "labels": {"b": "c\n\u00e9"}, "ownerReferences": [{"kind": "Job", "controller": true}],
    "managedFields": [{"fieldsV1": {"f:data": {"f:expiration": {}}, "f:metadata": {"f:labels": {"f:b": {}}}}}]},
  "spec": {"nodeName": "n", "automountServiceAccountToken": false, "hostPID": true, "unread": [1.5, {"a": null}],
    "volumes": [{"name": "v", "secret": {"secretName": "s", "defaultMode": 256, "items": [{"mode": 420}]}, "hostPath": {}}],
    "containers": [{"name": "c", "args": ["-a", ""], "command": [], "env": [{"name": "A", "value": "b"}],
      "livenessProbe": {"httpGet": {"path": "/", "httpHeaders": [{"name": "A", "value": "b"}]}}}]},
  "status": {"containerStatuses": [{"name": "c", "state": {"running": {"startedAt": "2026"}}}]},
  "rules": [{"verbs": ["get"]}], "aggregationRule": {"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]}
}`

var oddValues = []string{
	`null`, `true`, `0`, `-7`, `1.0`, `1e3`, `99999999999999999999`, `""`, `"x"`, `"${A}"`, `"\"\\\/\b\u0000"`, `"\ud83d\ude00"`, `"\ud83d"`, "\"\xff\"",
	`[]`, `{}`, `[null]`, `["x"]`, `{"name":null}`, `{"Name":"x"}`, `{"n\u0061me":"x"}`, `{"name":"x","name":"y"}`, `{"nodeName":"x","nodeName":"y"}`,
	strings.Repeat("[", 400) + strings.Repeat("]", 400),
}

// varied writes a value with a few of its parts replaced or given twice.
func varied(t *rapid.T, value any) string {
	rarely := rapid.Custom(func(t *rapid.T) bool { return rapid.IntRange(0, 1<<20).Draw(t, "n")%61 == 60 })
	if rarely.Draw(t, "odd") {
		return rapid.SampledFrom(oddValues).Draw(t, "value")
	}
	var parts []string
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			for again := true; again; again = rarely.Draw(t, "twice") {
				parts = append(parts, fmt.Sprintf("%q:%s", key, varied(t, v[key])))
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, varied(t, item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	text, _ := json.Marshal(value)
	return string(text)
}

func TestQuickDecodingAgreesWithTheGeneralDecoder(t *testing.T) {
	var whole any
	if err := json.Unmarshal([]byte(fullPod), &whole); err != nil {
		t.Fatal(err)
	}
	if !quickly([]byte(fullPod), new(sample)) {
		t.Fatal("a well-typed object takes the slow way")
	}
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(varied(t, whole))
		var got, want sample
		if !quickly(text, &got) {
			return
		}
		if err := laxjson.Unmarshal(text, &want); err != nil {
			t.Fatalf("only the general decoder refuses %s: %v", text, err)
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(PodSpec{}, "Digest")); diff != "" {
			t.Fatalf("%s:\n%s", text, diff)
		}
	})
}

func replica(node, volume, secret string) []byte {
	return fmt.Appendf(nil, `{"spec": {"nodeName": %q, "volumes": [{"name": %[2]q, "projected": {}}],
	  "containers": [{"envFrom": [{"secretRef": {"name": %[3]q}}], "volumeMounts": [{"name": %[2]q}]}]}}`, node, volume, secret)
}

func TestReplicasShareADigestAndKeepTheirNodes(t *testing.T) {
	spec := func(node, volume, secret string) PodSpec {
		var pod Pod
		if !quickly(replica(node, volume, secret), &pod) {
			t.Fatal("it takes the slow way")
		}
		return pod.Spec
	}
	first, second := spec("a", "kube-api-access-b7xk2", "db"), spec("b", "kube-api-access-9zq4m", "db")
	if first.Digest != second.Digest || first.NodeName != "a" || second.NodeName != "b" {
		t.Errorf("two replicas are %+v and %+v", first, second)
	}
	if second.Volumes[0].Name != second.Containers[0].VolumeMounts[0].Name {
		t.Error("the token's volume is no longer mounted")
	}
	// Only the volume and its mounts are renamed.
	const name = "kube-api-access-9zq4m"
	other := spec("b", name, name)
	if other.Digest == first.Digest || other.Containers[0].EnvFrom[0].Secret.Name != name {
		t.Errorf("a pod with another Secret is %+v", other)
	}
	// A mount that spells the name in another way still has the volume.
	var pod Pod
	text := strings.Replace(string(replica("a", name, "db")), `[{"name": "k`, `[{"name": "\u006b`, 1)
	if !quickly([]byte(text), &pod) || pod.Spec.Volumes[0].Name != pod.Spec.Containers[0].VolumeMounts[0].Name {
		t.Errorf("a pod with an escape in its volume's name is %+v", pod.Spec)
	}
}

// Whatever else has the name of the token's volume, a shared spec says what the pod's own does.
func TestASharedSpecDiffersOnlyInTheNameOfItsToken(t *testing.T) {
	name := rapid.SampledFrom([]string{"kube-api-access-b7xk2", "kube-api-access-9zq4m", `\u006bube-api-access-b7xk2`, `\"kube-api-access-b7xk2`, "db"})
	source := rapid.SampledFrom([]string{"projected", "projected", "ephemeral", "secret"})
	rapid.Check(t, func(t *rapid.T) {
		text := fmt.Appendf(nil, `{"spec": {"volumes": [{"name": "%s", %q: {}}, {"name": "%s", %q: {}}],
		  "containers": [{"args": ["%s"], "volumeMounts": [{"name": "%s"}, {"name": "%s"}]}]}}`,
			name.Draw(t, "volume"), source.Draw(t, "source"), name.Draw(t, "volume"), source.Draw(t, "source"),
			name.Draw(t, "argument"), name.Draw(t, "mount"), name.Draw(t, "mount"))
		var got, want Pod
		if err := json.Unmarshal(text, &want); err != nil || !quickly(text, &got) {
			t.Fatalf("%s is not decoded: %v", text, err)
		}
		if i := slices.IndexFunc(got.Spec.Volumes, func(v Volume) bool { return v.Name == tokenVolume && v.Projected != nil }); i >= 0 {
			token := want.Spec.Volumes[i].Name
			mounts := want.Spec.Containers[0].VolumeMounts
			for _, name := range []*string{&want.Spec.Volumes[0].Name, &want.Spec.Volumes[1].Name, &mounts[0].Name, &mounts[1].Name} {
				if *name == token {
					*name = tokenVolume
				}
			}
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(PodSpec{}, "Digest")); diff != "" {
			t.Fatalf("%s:\n%s", text, diff)
		}
	})
}
