package argocd_test

import (
	"strings"
	"testing"

	"secret-audit/internal/testutil/repotest"
)

func TestMain(m *testing.M) { repotest.Main(m) }

const here = "repoURL: '" + repotest.Remote + "', "

var files = "-- plain/a.yaml --\n" + repotest.Account("a") +
	"-- plain/deep/b.yaml --\n" + repotest.Account("b") +
	"-- plain/skipped.yaml --\n# +argocd:skip-file-rendering\n" + repotest.Account("skipped") +
	"-- overlay/kustomization.yaml --\nresources: [../plain/a.yaml]\n" +
	"-- chart/templates/a.yaml --\n" + repotest.Account("{{ .Release.Name }}-{{ .Values.team }}") + `-- chart/Chart.yaml --
{apiVersion: v2, name: web, version: 1.0.0}
-- chart/values.yaml --
team: own
-- env/prod.yaml --
team: prod
-- env/web.yaml --
team: named
-- env/a/b/deep.yaml --
team: deep
-- .teams/x/config.json --
{"owner": {"name": "dot"}}
-- env/team.txt --
from,file
-- teams/red/config.json --
{"owner": {"name": "ann"}}
-- teams/Blue_2/config.json --
[{"owner": {"name": "bob"}}, {"owner": {"name": "cy"}}]
`

func read(t *testing.T, kind, spec, moreFiles string) repotest.Result {
	t.Helper()
	object := "{apiVersion: argoproj.io/v1alpha1, kind: " + kind + ", metadata: {name: web}, spec: {" + spec + "}}\n"
	return repotest.Read(t, "-- cluster/app.yaml --\n"+object+files+moreFiles, "cluster", nil)
}

func TestOneCauseIsOneGap(t *testing.T) {
	application := func(name, source string) string {
		return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: " + name + "}, spec: {source: {" + source + "}, destination: {namespace: argocd}}}\n"
	}
	t.Run("Jsonnet", func(t *testing.T) {
		files := "-- app.yaml --\n" + application("web", here+"path: web") + "-- web/main.jsonnet --\n{apiVersion: 'v1'}\n"
		repotest.Read(t, files, ".", nil).Expect(t, "", "holds Jsonnet")
	})
	t.Run("an app of apps with its Application beside it", func(t *testing.T) {
		files := "-- apps/bootstrap.yaml --\n" + application("apps", here+"path: apps") +
			"-- apps/Chart.yaml --\n{apiVersion: v2, name: apps, version: 1.0.0}\n" +
			"-- apps/templates/far.yaml --\n" + application("far", "repoURL: 'https://git.example.com/far', path: a")
		repotest.Read(t, files, ".", nil).Expect(t, "", "another repository")
	})
}

func TestApplications(t *testing.T) {
	from := func(fields string) string { return "source: {" + here + fields + "}" }
	chart := func(options string) string { return from("path: chart, helm: {" + options + "}") }
	const extra = "{extra: {apiVersion: v1, kind: ServiceAccount, metadata: {name: extra}}}"
	for name, c := range map[string]struct{ spec, files, accounts, gap string }{
		"a directory":          {spec: from("path: plain"), accounts: "a"},
		"recurse":              {spec: from("path: plain, directory: {recurse: true}"), accounts: "a b"},
		"exclude":              {spec: from("path: plain, directory: {recurse: true, exclude: a.yaml}"), accounts: "b"},
		"a namespace":          {spec: from("path: plain") + ", destination: {namespace: shop, server: 'https://kubernetes.default.svc'}", accounts: "shop/a"},
		"another cluster":      {spec: from("path: plain") + ", destination: {server: 'https://Edge.example.com:6443'}", accounts: "edge.example.com/a"},
		"Kustomize":            {spec: from("path: overlay, kustomize: {namePrefix: x-}"), accounts: "x-a"},
		"a plugin":             {spec: from("path: overlay, plugin: {}"), accounts: "a", gap: "a plugin renders it"},
		"a chart":              {spec: from("path: chart"), accounts: "web-own"},
		"valueFiles":           {spec: chart("releaseName: r, valueFiles: [../env/prod.yaml]"), accounts: "r-prod"},
		"absent valueFiles":    {spec: chart("valueFiles: [none.yaml]"), gap: "none.yaml is not in this repository"},
		"valuesObject":         {spec: chart("valueFiles: [/env/prod.yaml], values: 'team: text', valuesObject: {team: object}"), accounts: "web-object"},
		"parameters":           {spec: chart("values: 'team: text', parameters: [{name: team, value: '$ARGOCD_APP_NAME,a\\,b'}]"), accounts: "web-web,a,b"},
		"fileParameters":       {spec: chart("fileParameters: [{name: team, path: ../env/team.txt}]"), accounts: "web-from,file"},
		"values of a ref":      {spec: "sources: [{" + here + "path: chart, helm: {valueFiles: [$v/env/prod.yaml]}}, {" + here + "ref: v}]", accounts: "web-prod"},
		"a variable":           {spec: chart("valueFiles: ['../env/${ARGOCD_APP_NAME}$UNSET.yaml']"), accounts: "web-named"},
		"a leading variable":   {spec: chart("valueFiles: ['$ARGOCD_APP_NAME/v.yaml']"), files: "-- chart/web/v.yaml --\nteam: v\n", accounts: "web-v"},
		"other variables":      {spec: "project: p, " + chart("parameters: [{name: team, value: '$ARGOCD_APP_PROJECT_NAME-$$-$ARGOCD_APP_SOURCE_PATH'}]"), accounts: "web-p-$-chart"},
		"subfolders last":      {spec: chart("valueFiles: ['../env/**/*.yaml']"), accounts: "web-deep"},
		"no subfolder":         {spec: chart("valueFiles: ['../env/**/prod.yaml']"), accounts: "web-prod"},
		"named, then matched":  {spec: chart("valueFiles: [../env/web.yaml, '../env/*.yaml']"), accounts: "web-prod"},
		"matched, then named":  {spec: chart("valueFiles: ['../env/*.yaml', ../env/prod.yaml]"), accounts: "web-prod"},
		"named twice":          {spec: chart("valueFiles: [../env/web.yaml, ../env/prod.yaml, /env/web.yaml]"), accounts: "web-prod"},
		"no match":             {spec: chart("valueFiles: ['none/*.yaml']"), gap: "is not in this repository"},
		"a broken pattern":     {spec: chart("valueFiles: ['[']"), gap: "is not valid"},
		"a pattern in a ref":   {spec: "sources: [{" + here + "path: chart, helm: {valueFiles: ['$v/e*/**/deep.yaml']}}, {" + here + "ref: v}]", accounts: "web-deep"},
		"an optional folder":   {spec: "sources: [{" + here + "path: chart, helm: {ignoreMissingValueFiles: true, valueFiles: [$v/none/a.yaml]}}, {" + here + "ref: v}]", accounts: "web-own"},
		"an unknown ref":       {spec: chart("valueFiles: [$v/env/prod.yaml]"), gap: "no source with the ref"},
		"an override":          {spec: from("path: chart"), files: "-- chart/.argocd-source-web.yaml --\nhelm: {releaseName: r}\n", accounts: "r-own"},
		"a broken override":    {spec: from("path: chart"), files: "-- chart/.argocd-source.yaml --\nhelm: [\n", accounts: "web-own", gap: ".argocd-source"},
		"a remote chart":       {spec: "source: {repoURL: charts.example.com, chart: web, helm: {valuesObject: " + extra + "}}", accounts: "extra", gap: "nothing is fetched"},
		"another repository":   {spec: "source: {repoURL: 'https://git.example.com/other', path: plain}", gap: "another repository"},
		"the source hydrator":  {spec: "sourceHydrator: {}", gap: "sourceHydrator"},
		"a revision elsewhere": {spec: from("path: plain, targetRevision: v1.0.0"), accounts: "a", gap: "another branch, tag or commit"},
	} {
		t.Run(name, func(t *testing.T) { read(t, "Application", c.spec, c.files).Expect(t, c.accounts, c.gap) })
	}
}

func TestApplicationSets(t *testing.T) {
	const (
		list   = "{list: {elements: [{team: red, tier: a}, {team: blue}]}}"
		goFill = ", goTemplate: true"
		red    = "directories: [{path: teams/red}], "
	)
	git := func(fields string) string { return "{git: {" + here + fields + "}}" }
	// Each Application deploys the ServiceAccount a into the namespace that the case's template gives.
	for name, c := range map[string]struct{ generator, namespace, more, accounts, gap string }{
		"a list":             {generator: list, namespace: "{{ team }}", accounts: "blue/a red/a"},
		"a Go template":      {generator: list, namespace: "{{ upper .team }}", more: goFill, accounts: "BLUE/a RED/a"},
		"a selector":         {generator: "{selector: {matchExpressions: [{key: tier, operator: Exists}]}, " + list[1:], namespace: "{{team}}", accounts: "red/a"},
		"directories":        {generator: "{git: {" + here + "directories: [{path: 'teams/*'}]}}", namespace: "{{path.basenameNormalized}}", accounts: "blue-2/a red/a"},
		"an exclusion":       {generator: "{git: {" + here + "directories: [{path: '*/red', exclude: true}, {path: 'teams/*'}]}}", namespace: "{{path[1]}}", accounts: "Blue_2/a"},
		"files":              {generator: "{git: {" + here + "files: [{path: 'teams/*.json'}]}}", namespace: "{{owner.name}}", accounts: "ann/a bob/a cy/a"},
		"a matrix":           {generator: "{matrix: {generators: [" + list + ", {list: {elements: [{env: '{{team}}-1'}]}}]}}", namespace: "{{env}}", accounts: "blue-1/a red-1/a"},
		"a merge":            {generator: "{merge: {mergeKeys: [team], generators: [" + list + ", {list: {elements: [{team: blue, tier: b}, {team: none}]}}]}}", namespace: "{{tier}}", accounts: "a/a b/a"},
		"a patch":            {generator: list, namespace: "{{.team}}", more: goFill + ", templatePatch: 'spec: {destination: {namespace: x-{{.team}} }}'", accounts: "x-blue/a x-red/a"},
		"a broken patch":     {generator: list, namespace: "{{team}}", more: ", templatePatch: '['", accounts: "blue/a red/a", gap: "templatePatch fails"},
		"no environment":     {generator: list, namespace: `{{ env "HOME" }}`, more: goFill, gap: "its template fails"},
		"clusters":           {generator: "{clusters: {}}", namespace: "{{name}}", gap: "the clusters that Argo CD knows"},
		"pull requests":      {generator: "{pullRequest: {}}", namespace: "{{name}}", gap: "needs a cluster or a service"},
		"a folder of files":  {generator: git("files: [{path: ./teams}]"), namespace: "{{owner.name}}", accounts: "ann/a bob/a cy/a"},
		"another revision":   {generator: git(red + "revision: next"), namespace: "{{path.basename}}", accounts: "red/a", gap: "another branch"},
		"another repository": {generator: "{git: {repoURL: 'https://git.example.com/far', directories: [{path: '*'}]}}", namespace: "x", gap: "another repository"},
		"a hidden folder":    {generator: git("files: [{path: '.teams/*'}]"), namespace: "{{owner.name}}", accounts: "dot/a"},
		"doublestar":         {generator: git("files: [{path: 'teams/red/**/*.json'}]"), namespace: "{{owner.name}}", accounts: "ann/a"},
		"a negated class":    {generator: git("directories: [{path: 'teams/[^B]*'}, {path: 'teams/{Blue_2}'}]"), namespace: "{{path.basename}}", accounts: "red/a"},
		"values":             {generator: git(red + "values: {a: 'x-{{path.basename}}', b: '{{values.a}}'}"), namespace: "{{values.a}}{{values.b}}", accounts: "x-red{{values.a}}/a"},
		"slugify": {
			generator: list, namespace: `{{ slugify "A_b.c" }}.{{ slugify 6 "one two" }}.{{ slugify 6 false "one two" }}`, more: goFill,
			accounts: "a-b-c.one.one-tw/a",
		},
		"a bad slugify": {generator: list, namespace: `{{ slugify "6" "one" }}`, more: goFill, gap: "its template fails"},
		"values in a matrix": {
			generator: "{matrix: {generators: [" + list + ", " + git(red+"values: {a: '{{.team}}', b: '{{.path.basename}}'}") + "]}}",
			namespace: "{{.values.a}}-{{.values.b}}", more: goFill, accounts: "blue-red/a red-red/a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			template := "{metadata: {name: made}, spec: {source: {" + here + "path: plain}, destination: {namespace: '" + c.namespace + "'}}}"
			read(t, "ApplicationSet", "generators: ["+c.generator+"], template: "+template+c.more, "").Expect(t, c.accounts, c.gap)
		})
	}
}

func TestCommonAnnotations(t *testing.T) {
	for more, want := range map[string]string{"": "$ARGOCD_APP_NAME", ", commonAnnotationsEnvsubst: true": "web"} {
		got := read(t, "Application", "source: {"+here+"path: overlay, kustomize: {commonAnnotations: {note: $ARGOCD_APP_NAME}"+more+"}}", "")
		if text := string(got.Objects["a"].JSON); !strings.Contains(text, `"note":"`+want+`"`) {
			t.Errorf("got %s, want the note %s", text, want)
		}
	}
}
