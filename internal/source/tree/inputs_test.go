package tree_test

import (
	"slices"
	"strings"
	"testing"
)

func applicationSet(source string) string {
	return `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: web, namespace: argocd}
spec:
  generators: [{pullRequest: {}}]
  template:
    metadata: {name: web}
    spec:
      ` + source + "\n"
}

func application(source string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web, namespace: argocd}\nspec:\n  source: {repoURL: ours, " + source + "}\n"
}

// edit replaces the first of a text in one file.
func (f files) edit(name, old, with string) files {
	return files{name: strings.Replace(f[name], old, with, 1)}
}

// Each case gives the edits that leave its gaps as they are, and those that change one.
func TestInputsOfWhatIsNotRun(t *testing.T) {
	const role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: a}\n"
	w := worker(t)
	for name, c := range map[string]struct {
		files
		edits func(files) (harmless, changing []files)
	}{
		"an ApplicationSet": {
			files{
				"set.yaml":       applicationSet("source: {repoURL: ours, path: 'charts/{{ .app }}', helm: {valueFiles: ['../../env/{{ .env }}/web.yaml'], values: 'a: docs/a'}}"),
				"env/a/web.yaml": "a: 1", "charts/web/Chart.yaml": chart("web") + "dependencies: [{name: lib, version: 1.0.0, repository: 'file://../../lib'}]", "lib/Chart.yaml": chart("lib"),
			},
			func(f files) (harmless, changing []files) {
				return []files{
						{"set.yaml": f["set.yaml"] + "      syncPolicy: {automated: {}}\n  strategy: {type: RollingSync}"},
						f.edit("set.yaml", "{name: web}", "{name: web, annotations: {a: b}}"), f.edit("set.yaml", "docs/a", "docs/a # why"),
						{"env/a/web.yaml": "# why\n\na: 1 # so"}, {"env/a/other.yaml": "a: 2"}, {"docs/a": "a"}, {"charts/plain/a.yaml": object("a")},
					}, []files{
						{"env/a/web.yaml": "a: 2"}, {"env/b/c/web.yaml": "a: 1"}, {"charts/web/values.yaml": "a: 1"}, {"lib/values.yaml": "a: 1"}, {"charts/plain/a.yaml": role},
					}
			},
		},
		"values of another source": {
			files{"set.yaml": applicationSet("sources: [{repoURL: charts, chart: web, helm: {valueFiles: [own.yaml, '$values/web/{{env}}.yaml']}}, {repoURL: ours, ref: values}]")},
			func(files) (harmless, changing []files) {
				return []files{{"own.yaml": "a: 1"}, {"other/web/prod.yaml": "a: 1"}}, []files{{"web/prod.yaml": "a: 1"}}
			},
		},
		"the values of generators": {
			files{"set.yaml": strings.Replace(
				applicationSet("source: {repoURL: ours, path: web, helm: {valueFiles: ['/env/{{values.env}}/{{ .values.app }}.yaml']}}"),
				"{pullRequest: {}}", "{pullRequest: {values: {app: web, env: a}}}, {pullRequest: {values: {app: web, env: b}}}", 1,
			)},
			func(files) (harmless, changing []files) {
				return []files{{"env/a/db.yaml": "a: 1"}}, []files{{"env/a/web.yaml": "a: 1"}, {"env/b/web.yaml": "a: 1"}}
			},
		},
		"a values file that is all variable": {
			files{"set.yaml": applicationSet("source: {repoURL: ours, path: '{{path}}', helm: {valueFiles: ['{{values}}']}}")},
			func(files) (harmless, changing []files) {
				return []files{{"a.yaml": object("a")}, {".github/labels.yaml": "a: 1"}, {"main.go": "package main"}}, []files{{"any/where.yaml": "a: 1"}}
			},
		},
		"a folder that is all variable": {
			files{"set.yaml": applicationSet("source: {repoURL: ours, path: '{{dir}}'}"), "web/Chart.yaml": chart("web")},
			func(files) (harmless, changing []files) {
				return []files{{"a.yaml": object("a")}, {"notes.yaml": "a: 1"}}, []files{{"web/values.yaml": "a: 1"}}
			},
		},
		"an Application of Jsonnet": {
			files{
				"app.yaml":      application("path: web, directory: {jsonnet: {libs: [lib], extVars: [{name: role, value: view}]}}"),
				"web/a.jsonnet": "import 'a.libsonnet'", "lib/a.libsonnet": "{}",
			},
			func(f files) (harmless, changing []files) {
				return []files{{"web/b.yaml": object("b")}}, []files{f.edit("app.yaml", "view", "admin"), {"lib/a.libsonnet": "{a: 1}"}}
			},
		},
		"a HelmRelease": {
			files{
				"release.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  valuesFrom: [{kind: ConfigMap, name: a}]\n",
				"map.yaml":     "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {values.yaml: 'a: 1'}",
			},
			func(f files) (harmless, changing []files) {
				return []files{{"release.yaml": f["release.yaml"] + "  upgrade: {remediation: {retries: 3}}"}, f.edit("map.yaml", "a: 1", "a: 1 # why")},
					[]files{{"release.yaml": f["release.yaml"] + "  upgrade: {crds: CreateReplace}"}, f.edit("map.yaml", "a: 1", "a: 2")}
			},
		},
		"a HelmRelease with generated values": {
			files{
				"release.yaml": "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  valuesFrom: [{kind: ConfigMap, name: a}]\n",
				kustomization:  "{resources: [release.yaml], configMapGenerator: [{name: a, files: [values.yaml]}], configurations: [names.yaml]}",
				"names.yaml":   "nameReference: [{kind: ConfigMap, version: v1, fieldSpecs: [{kind: HelmRelease, path: spec/valuesFrom/name}]}]",
				"values.yaml":  "image:\n  tag: 1.0.0\nwide: false\n",
			},
			func(f files) (harmless, changing []files) {
				return []files{f.edit("values.yaml", "1.0.0", "1.0.1 # why")}, []files{f.edit("values.yaml", "false", "true")}
			},
		},
		"a HelmChart of k3s": {
			files{"a.yaml": "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: a}\nspec: {version: 1.0.0, timeout: 5m}"},
			func(f files) (harmless, changing []files) {
				return []files{f.edit("a.yaml", "5m", "9m")}, []files{f.edit("a.yaml", "1.0.0", "2.0.0")}
			},
		},
		"a plugin": {
			files{"app.yaml": application("path: web, plugin: {env: [{name: ARGS, value: '-f ../env/prod.yaml'}]}"), "web/render.py": "a"},
			func(files) (harmless, changing []files) {
				return []files{{"other/render.py": "b"}, {"web/a.yaml": object("a")}}, []files{{"web/render.py": "b"}, {"env/prod.yaml": "a: 1"}}
			},
		},
		"a helmfile's patience": {
			files{"helmfile.yaml": "releases:\n- name: a\n  wait: false\n  version: 1.0.0\n"},
			func(f files) (harmless, changing []files) {
				return []files{f.edit("helmfile.yaml", "false", "true\n  timeout: 60")}, []files{f.edit("helmfile.yaml", "1.0.0", "2.0.0")}
			},
		},
		"a helmfile's releases": {
			files{
				"boot/helmfile.yaml": "releases: [{name: dns, namespace: system, values: [values.gotmpl]}]",
				"boot/values.gotmpl": `{{ readFile (printf "../apps/%s/%s/values.yaml" .Release.Namespace .Release.Name) }} {{ readFile (printf "env/%s.yaml" .Environment.Name) }}`,
			},
			func(f files) (harmless, changing []files) {
				return []files{{"apps/shop/web/values.yaml": "a: 1"}, {"boot/helmfile.yaml": "# why\n" + f["boot/helmfile.yaml"]}},
					[]files{{"apps/system/dns/values.yaml": "a: 1"}, {"boot/env/prod.yaml": "a: 1"}}
			},
		},
		"Terraform": {
			files{
				"mod/k8s.tf": "resource \"helm_release\" \"db\" {\n  timeout = 60\n  namespace = local.where\n  values = [file(\"${path.module}/db.yaml\")]\n}\n" +
					"resource \"aws_vpc\" \"a\" {\n  cidr = var.cidr\n}\nlocals {\n  where = var.team\n  other = 1\n}\nvariable \"team\" {\n  default = \"a\"\n}\n",
				"mod/prod.tfvars": "team = \"a\"\ncidr = 1\n",
				"live/main.tf":    "module \"db\" {\n  source = \"../mod\"\n  team = \"a\"\n}\n",
			},
			func(f files) (harmless, changing []files) {
				return []files{
						f.edit("mod/k8s.tf", "var.cidr", "2"), f.edit("mod/k8s.tf", "other = 1", "other = 2"), f.edit("mod/k8s.tf", "60", "90\n  # why"),
						f.edit("mod/prod.tfvars", "1", "2"), {"dns/main.tf": "resource \"aws_route53_zone\" \"a\" {}"},
					}, []files{
						f.edit("mod/k8s.tf", "var.team", "1"), f.edit("mod/k8s.tf", `default = "a"`, `default = "b"`), f.edit("mod/prod.tfvars", `"a"`, `"b"`),
						f.edit("live/main.tf", `"a"`, `"b"`), {"mod/db.yaml": "a: 1"},
					}
			},
		},
		"rights through the cloud": {
			files{"eks.tf": "resource \"aws_eks_access_policy_association\" \"a\" {\n  policy_arn = \"View\"\n}\nresource \"aws_eks_node_group\" \"a\" {\n  size = 1\n}\n"},
			func(f files) (harmless, changing []files) {
				return []files{f.edit("eks.tf", "1", "2")}, []files{f.edit("eks.tf", "View", "Admin")}
			},
		},
		"Nix": {
			files{"k/flake.nix": "{ inputs.nixidy.url = \"a\"; }", "shell/flake.nix": "{ }"},
			func(files) (harmless, changing []files) {
				return []files{{"shell/flake.nix": "{ a = 1; }"}}, []files{{"k/env/prod.nix": "{ }"}}
			},
		},
		"CUE": {
			files{"k/cue.mod/module.cue": "module: \"a\"", "k/a.cue": "#A: {apiVersion: \"v1\"}\n"},
			func(f files) (harmless, changing []files) {
				return []files{{"k/a.cue": "// why\n" + f["k/a.cue"]}, {"other/b.cue": "a: 1"}}, []files{{"k/prod/b.cue": "a: 1"}, f.edit("k/a.cue", "#A", "#B")}
			},
		},
		"Pulumi": {
			files{"infra/Pulumi.yaml": "name: a", "infra/index.ts": "import * as k8s from '@pulumi/kubernetes'"},
			func(files) (harmless, changing []files) {
				return []files{{"app/index.ts": "a"}}, []files{{"infra/lib/roles.ts": "a"}, {"infra/Pulumi.prod.yaml": "config: {}"}}
			},
		},
		"ytt": {
			files{"config/a.yaml": object("a") + "data: #@ data.values.a\n", "values/prod.yaml": "#@data/values\n---\na: 1"},
			func(f files) (harmless, changing []files) {
				return []files{{"b.yaml": object("b")}}, []files{f.edit("values/prod.yaml", "1", "2"), f.edit("config/a.yaml", "values.a", "values.b")}
			},
		},
		"Ansible": {
			files{"roles/a/tasks/main.yml": "- name: a\n  kubernetes.core.k8s: {template: a.j2, namespace: '{{ where }}'}", "group_vars/all.yml": "where: a\nother: 1\n"},
			func(f files) (harmless, changing []files) {
				return []files{f.edit("group_vars/all.yml", "1", "2"), {"roles/b/tasks/main.yml": "- apt: {name: a}"}},
					[]files{f.edit("group_vars/all.yml", ": a", ": b"), {"roles/a/templates/a.j2": "a"}}
			},
		},
		"a script": {
			files{"up.sh": "helm upgrade --install a repo/a \\\n  -f env/$ENV.yaml\nkubectl -n a apply -f deploy/a.yaml\n"},
			func(f files) (harmless, changing []files) {
				return []files{{"deploy/a.yaml": object("a")}, {"look.sh": "kubectl get pods\necho run kubectl apply"}, {"up.sh": "# why\n" + f["up.sh"]}},
					[]files{{"env/prod.yaml": "a: 1"}, f.edit("up.sh", "-n a", "-n b"), {"deploy/a.yaml": role}}
			},
		},
		"a script of tests": {
			files{"hack/e2e.sh": "kubectl create rolebinding a --clusterrole=view\ngo test ./a\n"},
			func(f files) (harmless, changing []files) {
				return []files{f.edit("hack/e2e.sh", "./a", "./b")}, []files{f.edit("hack/e2e.sh", "view", "admin")}
			},
		},
		"commands that install a chart as it is": {
			files{
				"a/Makefile": "NS = a\nup:\n\thelm upgrade -n $(NS) a . -f values.yaml\n", "a/Chart.yaml": chart("a"), "a/values.yaml": "a: 1",
				"b/Makefile": "up:\n\thelm upgrade b . -f values.yaml --set wide=true\n", "b/Chart.yaml": chart("b"), "b/values.yaml": "a: 1",
				"c/Makefile": "up:\n\thelm upgrade c far/c -f values.yaml\n", "c/Chart.yaml": chart("c"), "c/values.yaml": "a: 1",
			},
			func(f files) (harmless, changing []files) {
				return []files{{"a/values.yaml": "a: 2"}}, []files{f.edit("a/Makefile", "= a", "= b"), {"b/values.yaml": "a: 2"}, {"c/values.yaml": "a: 2"}}
			},
		},
		"a template of a manifest": {
			files{"a.yaml.j2": object("a") + "data: {a: '{{ team.name }}'}", "env/prod.yaml": "team: {name: a, size: 1}"},
			func(f files) (harmless, changing []files) {
				return []files{f.edit("env/prod.yaml", "1", "2")}, []files{f.edit("env/prod.yaml", ": a", ": b")}
			},
		},
		"a template of values": {
			files{
				"values.yaml.j2": "replicas: {{ size }}\n{% if sso %}\nrbac:\n  policy: |\n    g, {{ team }}, admin\n{% endif %}\nlog: info\n",
				"env/prod.yaml":  "{size: 1, sso: false, team: ops}",
			},
			func(f files) (harmless, changing []files) {
				const name = "values.yaml.j2"
				return []files{f.edit(name, "info", "debug"), f.edit("env/prod.yaml", "1", "2"), f.edit(name, "log:", "{% if a %}\nb: 1\n{% endif %}\nlog:")},
					[]files{
						f.edit(name, "admin", "root"), f.edit(name, "if sso", "if true"), f.edit(name, "log: info", "{{ more }}"), f.edit(name, "log:", "password:"),
						f.edit("env/prod.yaml", "ops", "all"), f.edit("env/prod.yaml", "false", "true"),
					}
			},
		},
		"a Makefile and a workflow": {
			files{
				"Makefile":                  "ROLE ?= view\nLINT = 1\nup:\n\t$(KUBECTL) create rolebinding a --clusterrole=$(ROLE)\n",
				".github/workflows/up.yaml": "jobs:\n  a:\n    steps:\n      - uses: a@v1\n      - run: |\n          kubectl apply -f - <<EOF\n          kind: A\n          EOF\n          make lint\n",
			},
			func(f files) (harmless, changing []files) {
				const workflow = ".github/workflows/up.yaml"
				return []files{f.edit("Makefile", "1", "2"), f.edit(workflow, "v1", "v2"), f.edit(workflow, "lint", "test")},
					[]files{f.edit("Makefile", "view", "admin"), f.edit(workflow, "kind: A", "kind: B")}
			},
		},
	} {
		names, inputs := state(c.read(t, w))
		harmless, changing := c.edits(c.files)
		for i, edit := range slices.Concat(changing, harmless) {
			namesNow, inputsNow := state(c.with(edit).read(t, w))
			if namesNow != names || names == "[]" {
				t.Errorf("%s with %q: the gaps were %s, and are %s", name, edit, names, namesNow)
			} else if changed := inputsNow != inputs; changed != (i < len(changing)) {
				t.Errorf("%s with %q: changed is %v", name, edit, changed)
			}
		}
	}
}
