package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/testutil/testenv"
)

// TestSampleExports holds the samples of each cloud to the readers that the vendors' tables of roles imply.
func TestSampleExports(t *testing.T) {
	if testenv.Shared() == "" {
		t.Skip("SECRET_AUDIT_SHARED is not set")
	}
	const (
		aws    = "user:arn:aws:iam::111122223333:"
		secret = "{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: dev-a}}" //nolint:gosec // It has no value.
	)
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
		args := []string{"who-can", "-A", "--conditional", "-f", save(t, "secret.yaml", secret)}
		for _, file := range files {
			args = append(args, "--identities", file)
		}
		var got []string
		for _, a := range ask(t, args...).Access {
			if !a.Builtin {
				got = append(got, strings.Join([]string{a.Subject.String(), a.Secrets.String(), string(a.Level)}, " "))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", pattern, diff)
		}
	}
}
