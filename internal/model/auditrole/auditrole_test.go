package auditrole

import (
	"strings"
	"testing"
)

func TestARoleHasOneRuleForEachGroup(t *testing.T) {
	var got strings.Builder
	err := Write(&got, Name, []Resource{{"b.example.com", "*"}, {"", "pods"}, {"a.example.com", "no"}, {"", "nodes"}, {"", "pods"}})
	const want = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: secret-audit
rules:
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list]
  - apiGroups: [a.example.com]
    resources: ["no"]
    verbs: [list]
  - apiGroups: [b.example.com]
    resources: ['*']
    verbs: [list]
`
	if err != nil || got.String() != want {
		t.Errorf("got %v and:\n%s", err, got.String())
	}
}

func TestWhichResourcesHoldValues(t *testing.T) {
	for resource, want := range map[Resource]bool{
		{"", "secrets"}:                        true,
		{"clustersecret.io", "clustersecrets"}: true,
		{"route.openshift.io", "routes"}:       true,
		{"", "configmaps"}:                     false,
		{"serving.knative.dev", "routes"}:      false,
	} {
		if resource.HoldsValues() != want {
			t.Errorf("%v: want %t", resource, want)
		}
	}
}
