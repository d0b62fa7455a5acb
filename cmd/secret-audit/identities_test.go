package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/testutil/testenv"
)

// readersWith lists who can read Secrets by some exports, without the cluster's own components.
func readersWith(t *testing.T, exports ...string) []string {
	t.Helper()
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: dev-a}}" //nolint:gosec // It has no value.
	args := []string{"who-can", "-A", "--conditional", "-f", save(t, "secret.yaml", secret)}
	for _, file := range exports {
		args = append(args, "--identities", file)
	}
	var readers []string
	for _, a := range ask(t, args...).Access {
		if !a.Builtin {
			readers = append(readers, strings.Join([]string{a.Subject.String(), a.Secrets.String(), string(a.Level)}, " "))
		}
	}
	return readers
}

// TestExports holds the exports of each cloud to the readers that the vendors' tables of roles imply.
func TestExports(t *testing.T) {
	const (
		role     = "arn:aws:iam::111122223333:role/"
		policy   = "arn:aws:eks::aws:cluster-access-policy/AmazonEKS"
		cluster  = "/subscriptions/s/resourceGroups/g/providers/Microsoft.ContainerService/managedClusters/prod"
		aksRoles = "/providers/Microsoft.Authorization/roleDefinitions/"
	)
	for name, c := range map[string]struct {
		export string
		want   []string
	}{
		"aws-auth": {
			"kind: ConfigMap\nmetadata: {name: aws-auth}\ndata:\n  mapRoles: |\n    - {rolearn: '" + role + "ops', groups: ['system:masters']}\n",
			[]string{"user:" + role + "ops */* direct"},
		},
		"eksctl": {
			`[{"principalARN": "` + role + `dev", "accessPolicies": [{"policyARN": "` + policy + `EditPolicy", "accessScope": {"type": "namespace", "namespaces": ["dev-*"]}}]},
			  {"principalARN": "` + role + `viewer", "accessPolicies": [{"policyARN": "` + policy + `ViewPolicy", "accessScope": {"type": "cluster"}}]}]`,
			[]string{"user:" + role + "dev dev-a/* direct"},
		},
		"gcloud": {
			`{"bindings": [{"role": "roles/container.developer", "members": ["group:devs@example.com"]},
			  {"role": "roles/container.viewer", "members": ["user:viewer@example.com"]},
			  {"role": "roles/container.admin", "members": ["user:oncall@example.com"], "condition": {"title": "nights", "expression": "true"}}]}`,
			[]string{"group:devs@example.com */* direct", "user:oncall@example.com */* conditional"},
		},
		"az": {
			`[{"principalId": "1", "principalName": "devs", "principalType": "Group", "roleDefinitionId": "` + aksRoles + `r", "scope": "` + cluster + `/namespaces/dev-a"},
			  {"name": "r", "roleName": "Reader", "permissions": [{"dataActions": ["Microsoft.ContainerService/managedClusters/secrets/read"]}]}]`,
			[]string{"group:devs dev-a/* direct"},
		},
	} {
		if diff := cmp.Diff(c.want, readersWith(t, save(t, name, c.export))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if testenv.Shared() != "" {
		checkSampleExports(t)
	}
}

func checkSampleExports(t *testing.T) {
	t.Helper()
	const aws = "user:arn:aws:iam::111122223333:"
	viewer := []string{aws + "role/viewer billing/* direct", aws + "role/viewer dev-a/* direct"}
	project := []string{
		"user:123456789012-compute@developer.gserviceaccount.com */* direct",
		"user:ana@example.com */* direct",
		"user:service-123456789012@container-engine-robot.iam.gserviceaccount.com */* direct",
		"user:cleo@example.com */* conditional",
	}
	for pattern, want := range map[string][]string{
		"aws-auth.yaml":       {aws + "user/break-glass */* direct"},
		"eks-*":               viewer,
		"eksctl-*":            append([]string{aws + "role/platform-admin */* direct"}, viewer...),
		"gke-iam-policy.json": project,
		"gke-[ac]*":           append([]string{"group:auditors@example.com */* direct", "group:platform@example.com */* direct"}, project...),
		"az-*":                {"group:shop-devs shop/* direct", "user:deploy-app */* direct"},
	} {
		files, err := filepath.Glob(filepath.Join(testenv.Shared(), "samples", "identity", pattern))
		must(t, err)
		if diff := cmp.Diff(want, readersWith(t, files...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", pattern, diff)
		}
	}
}
