package main

import (
	"fmt"
	"os"
	"strings"

	"secret-audit/internal/analysis/guard"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/testutil/synth"
)

// commonChecks are the sorts of validation that clusters have on every namespace's pods. The last closes routes in all of them.
var commonChecks = []string{
	`request.operation == "CONNECT" || object.spec.containers.all(c, c.image.startsWith("registry.example/"))`,
	`request.operation == "CONNECT" || object.spec.containers.all(c, has(c.resources.limits)) || request.namespace in ["kube-system", "%d"]`,
	`request.operation == "CONNECT" || has(object.metadata.labels) || request.userInfo.username.startsWith("system:%d")`,
	`request.operation == "CONNECT" || object.spec.serviceAccountName != "retired-%d"`,
	`request.operation != "CONNECT" || request.userInfo.groups.exists(g, g.endsWith("sre") || g == "on-call-%d")`,
}

const commonPolicy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: common-%[1]d}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [pods, pods/exec]}]}
  validations: [{expression: %[2]q}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: common-%[1]d}
spec: {policyName: common-%[1]d, validationActions: [Deny]}
`

// writePolicies saves admission policies for synth.Cluster. Half are guards of one Secret each, and half hold in every namespace.
func writePolicies(file string, count int) error {
	var documents []string
	for i := range count / 2 {
		secret := ident.Scope{Namespace: synth.Namespace(i), Name: "shop-env"}
		g := guard.Guard{Secret: secret, Allowed: []ident.Subject{ident.Group("sre")}, Namespaces: []string{secret.Namespace}, Secrets: []ident.Scope{secret}}
		check := strings.ReplaceAll(commonChecks[i%len(commonChecks)], "%d", fmt.Sprint(i))
		documents = append(documents, g.Manifest(false), fmt.Sprintf(commonPolicy, i, check))
	}
	return os.WriteFile(file, []byte(strings.Join(documents, "---\n")), 0o600)
}
