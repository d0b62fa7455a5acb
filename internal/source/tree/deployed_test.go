package tree_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/tree"
	"secret-audit/internal/testutil/testenv"
)

// Flux labels each object with its Kustomization, which the common labels do here.
const fluxSync = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: flux-system}
spec:
  interval: 5m
  prune: true
  path: ./apps/shop
  sourceRef: {kind: GitRepository, name: flux-system}
  commonMetadata:
    labels: {kustomize.toolkit.fluxcd.io/name: shop, kustomize.toolkit.fluxcd.io/namespace: flux-system}
`

const fluxFiles = `-- apps/shop/rbac.yaml --
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: old}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web, namespace: old}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "${ROLE:=view}"}
subjects: [{kind: ServiceAccount, name: web, namespace: old}, {kind: Group, name: "${TEAM:-nobody}-devs"}]
-- apps/shop/more/kustomization.yaml --
namePrefix: inner-
resources: [../../../shared/map.yaml]
-- shared/map.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: old, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}
data: {kept: "${TEAM}"}
-- extra/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator: [{name: extra, namespace: old, literals: ["script=echo $HOME $${TEAM}"]}]
`

func readerOf(t *testing.T, archive string) (*tree.Reader, *rendered) {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	must(t, err)
	must(t, os.CopyFS(dir, files))
	opened, _, err := repo.WorkDir(dir).Open(".", ".", false)
	must(t, err)
	got := &rendered{t: t}
	reader := &tree.Reader{Tree: opened, Sink: got, Worker: worker(t), Done: tree.Done{}, Roots: []string{"."}}
	reader.Excluded = func(name string) bool { return strings.HasPrefix(name, "extra") }
	reader.Remotes = func() []string { return nil }
	reader.Cluster = func(source.Cluster) source.Sink { return got }
	return reader, got
}

func TestFluxKustomizationsRenderAsFluxBuildsThem(t *testing.T) {
	for name, c := range map[string]struct{ spec, files string }{
		"with no kustomization": {},
		"namespace and affixes": {
			spec:  "  targetNamespace: shop\n  namePrefix: outer-\n  nameSuffix: -a\n",
			files: "-- apps/shop/kustomization.yaml --\nnamespace: own\nnamePrefix: own-\nresources: [rbac.yaml, more]\n",
		},
		"patches and components": {spec: `  components: [../../extra]
  patches:
    - target: {kind: RoleBinding}
      patch: '[{"op": "add", "path": "/subjects/-", "value": {"kind": "User", "name": "ann"}}]'
`},
		"common annotations": {spec: "    annotations: {note: common}\n", files: "-- apps/shop/web.yaml --\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: old, annotations: {note: own}}, spec: {template: {spec: {}}}}\n"},
		"variables":          {spec: "  components: [../../extra]\n  postBuild: {substitute: {TEAM: shop}}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			reader, got := readerOf(t, "-- sync.yaml --\n"+fluxSync+c.spec+fluxFiles+c.files)
			dir := reader.Tree.Root
			reader.Folder(t.Context(), ".")
			got.objects = slices.DeleteFunc(got.objects, func(o string) bool { return strings.Contains(o, `"kind": "Kustomization"`) })
			got.equals("flux", "build", "kustomization", "shop", "--dry-run", "--path", filepath.Join(dir, "apps/shop"), "--kustomization-file", filepath.Join(dir, "sync.yaml"))
		})
	}
}

const vendoredChart = `-- kustomization.yaml --
namespace: outer
namePrefix: team-
helmCharts:
  - {name: dash, releaseName: dash, namespace: inner, valuesFile: file.yaml, valuesInline: {role: edit}, additionalValuesFiles: [last.yaml]}
-- file.yaml --
{role: view, group: file}
-- last.yaml --
{group: last}
-- charts/dash/Chart.yaml --
{apiVersion: v2, name: dash, version: 0.1.0}
-- charts/dash/values.yaml --
{role: admin, group: own}
-- charts/dash/templates/rbac.yaml --
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: {{ .Release.Name }}, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Values.role }}}
subjects: [{kind: Group, name: {{ .Values.group }}-{{ .Release.Namespace }}}]
`

func TestVendoredChartsRenderAsKustomizeBuildsThem(t *testing.T) {
	reader, got := readerOf(t, vendoredChart)
	reader.Folder(t.Context(), ".")
	got.equals("kustomize", "build", "--enable-helm", "--helm-command", testenv.RequireProgram(t, "helm"), reader.Tree.Root)
}
