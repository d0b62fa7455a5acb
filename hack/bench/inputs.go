package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"secret-audit/internal/testutil/synth"
)

// This file has what the dimensions in growth.go are made of. NNN stands for a number.

const (
	moreObjects  = "cluster/more.yaml"
	settingsFile = ".secret-audit.yaml"

	rbac    = "---\napiVersion: rbac.authorization.k8s.io/v1\n"
	subject = rbac + `kind: RoleBinding
metadata: {name: user-NNN, namespace: vault}
roleRef: {kind: ClusterRole, name: edit}
subjects: [{kind: User, name: user-NNN}]
`
	binding = rbac + `kind: Role
metadata: {name: role-NNN, namespace: vault}
rules: [{apiGroups: [""], resources: [secrets], resourceNames: [key, key-NNN], verbs: [get]}]
` + rbac + `kind: RoleBinding
metadata: {name: role-NNN, namespace: vault}
roleRef: {kind: Role, name: role-NNN}
subjects: [{kind: ServiceAccount, name: a, namespace: team-0000}, {kind: Group, name: sre}]
`
	// Each kind has an operator that runs pods for it, and an object that takes a Secret.
	customKind = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: jobs.gNNN.example.com}
spec:
  group: gNNN.example.com
  scope: Namespaced
  names: {kind: Job, plural: jobs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties: {spec: {type: object, properties: {image: {type: string}, serviceAccountName: {type: string}}}}
---
{apiVersion: gNNN.example.com/v1, kind: Job, metadata: {name: job, namespace: vault}, spec: {image: job, secretRef: {name: key}}}
` + rbac + `kind: ClusterRole
metadata: {name: operator-NNN}
rules:
  - {apiGroups: [gNNN.example.com], resources: [jobs, jobs/status], verbs: [list, watch, update]}
  - {apiGroups: [""], resources: [pods], verbs: [create]}
` + rbac + `kind: ClusterRoleBinding
metadata: {name: operator-NNN}
roleRef: {kind: ClusterRole, name: operator-NNN}
subjects: [{kind: ServiceAccount, name: operator-NNN, namespace: operators}]
` + rbac + `kind: ClusterRole
metadata: {name: jobs-NNN, labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}}
rules: [{apiGroups: [gNNN.example.com], resources: [jobs], verbs: [create]}]
`
	team = `---
{apiVersion: v1, kind: Namespace, metadata: {name: tNNN, labels: {team: tNNN}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: tNNN}}
---
{apiVersion: v1, kind: Secret, metadata: {name: api, namespace: tNNN}}
` + rbac + `kind: RoleBinding
metadata: {name: team, namespace: tNNN}
roleRef: {kind: ClusterRole, name: edit}
subjects: [{kind: Group, name: tNNN-devs}, {kind: User, name: lead-tNNN}, {kind: ServiceAccount, name: deploy-tNNN, namespace: ci}]
`
	teamSubjects       = "  - {subjects: ['group:tNNN-devs', 'user:lead-tNNN', 'sa:ci/deploy-tNNN'], reason: their own, "
	expectedByName     = teamSubjects + "secrets: ['tNNN/*']}\n"
	expectedBySelector = teamSubjects + "namespaces: team=tNNN}\n"

	leak       = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: tNNN}, data: {DB_PASSWORD: xNNNqNNN-NNNzNNN}}\n"
	exceptions = `  - {rule: cross-namespace-secret-access, subject: sa:ci/deploy-tNNN, secrets: 'tNNN/*', reason: deploys it}
  - {rule: configmap-credential, object: 'ConfigMap/tNNN/*', reason: a throwaway database}
`
	policy = `# METADATA
# title: Someone may exec into a team's pods
# schemas: [{input: schema.subject}]
# custom: {severity: high, fix: Take pods/exec out of the role.}
package rules.no_exec_NNN

findings contains {"message": "It may exec there.", "binding": route.binding} if {
	some route in input.routes
	route.route == "pod-exec"
	route.namespace == "team-000NNN"
}
`
	entryPoint = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: flux-system, namespace: flux-system}
spec: {path: ./cluster/NNN, sourceRef: {kind: GitRepository, name: flux-system}}
`
	overlay = "{namespace: tNNN, resources: [../base]}"
)

// writer adds n of something to a folder.
type writer func(dir string, n int) error

func both(first, second writer) writer {
	return func(dir string, n int) error { return errors.Join(first(dir, n), second(dir, n)) }
}

// repeat writes a text for each number. The texts share a file, after its opening, unless its name has the number.
func repeat(name, opening, text string) writer {
	return func(dir string, n int) (err error) {
		files := map[string][]string{}
		for i := range n {
			number := strings.NewReplacer("NNN", strconv.Itoa(i)).Replace
			files[number(name)] = append(files[number(name)], number(text))
		}
		for file, texts := range files {
			err = errors.Join(err, writeFile(filepath.Join(dir, file), []byte(opening+strings.Join(texts, ""))))
		}
		return err
	}
}

func writeOverlaysBase(dir string, _ int) error {
	return both(repeat("cluster/base/kustomization.yaml", "resources: [team.yaml]", ""), repeat("cluster/base/team.yaml", "", team))(dir, 1)
}

func writeLog(dir string, lines int) error {
	file, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		return err
	}
	return errors.Join(synth.AuditLog(file, smallCluster, lines), file.Close())
}

// writeFleet saves the small cluster many times, each with a team of its own.
func (b *bench) writeFleet(ctx context.Context) writer {
	return both(repeat("own/NNN.yaml", "", team), func(dir string, _ int) error {
		const script = `mkdir fleet; "$0" snapshot base -f cluster; for own in own/*; do "$0" snapshot "fleet/${own#own/}.snapshot" -f base -f "$own"; done`
		save := exec.CommandContext(ctx, "sh", "-ec", script, b.program)
		save.Dir = dir
		return save.Run()
	})
}
