package flux_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"secret-audit/internal/api"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/testutil/repotest"
)

func TestMain(m *testing.M) { repotest.Main(m) }

var account = repotest.Account

func object(apiVersion, kind, name, rest string) string {
	return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: " + name + ", namespace: flux}, " + rest + "}\n"
}

func sourceOf(kind, name, spec string) string {
	return object("source.toolkit.fluxcd.io/v1", kind, name, "spec: {"+spec+"}")
}

func kustomization(name, spec string) string {
	return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, "spec: {"+spec+"}")
}

func helmRelease(spec string) string {
	return object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "web", "spec: {"+spec+"}")
}

// read reads the folder cluster, which holds some objects and the GitRepository here.
func read(t *testing.T, objects, files string, fetcher *fetch.Fetcher) repotest.Result {
	t.Helper()
	here := sourceOf("GitRepository", "here", "url: '"+repotest.Remote+"'")
	return repotest.Read(t, "-- cluster/sync.yaml --\n"+here+objects+files, "cluster", fetcher)
}

const app = "path: app, sourceRef: {kind: GitRepository, name: here}, "

const artifact = "sourceRef: {kind: ExternalArtifact, name: made}, "

func generator(operations string) string {
	return object("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "g",
		"spec: {sources: [{alias: git, kind: GitRepository, name: here}], artifacts: [{name: made, copy: ["+operations+"]}]}")
}

func TestCommonMetadataSparesPodTemplates(t *testing.T) {
	const deployment = "-- app/web.yaml --\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, annotations: {note: own, kept: own}}, spec: {template: {}}}\n"
	got := read(t, kustomization("a", app+"commonMetadata: {annotations: {note: common}, labels: {tier: common}}"), deployment, nil)
	text := string(got.Objects["web"].JSON)
	if strings.Count(text, `"common"`) != 2 || strings.Count(text, `"own"`) != 1 {
		t.Errorf("got %s", text)
	}
}

func TestKustomizations(t *testing.T) {
	web := "-- app/web.yaml --\n" + account("web")
	base := "-- apps/base/kustomization.yaml --\nresources: [a.yaml]\n-- apps/base/a.yaml --\n" + account("base")
	overlay := base + "-- apps/prod/kustomization.yaml --\nresources: [../base]\n"
	variable := "-- app/web.yaml --\n" + account("web-${TEAM}")
	const fromVariables = app + "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"
	for name, c := range map[string]struct{ objects, files, accounts, gap string }{
		"changes":           {kustomization("a", app+"targetNamespace: shop, namePrefix: a-"), web, "shop/a-web", ""},
		"another cluster":   {kustomization("a", app+"kubeConfig: {secretRef: {name: edge}}"), web, "kubeconfig edge/web", ""},
		"a .sourceignore":   {kustomization("a", app), web + "-- app/old.yaml --\n" + account("old") + "-- .sourceignore --\nold.yaml\n", "web", ""},
		"an absent part":    {kustomization("a", app+"components: [none]"), web, "web", "it does not exist"},
		"an optional part":  {kustomization("a", app+"components: [none], ignoreMissingComponents: true"), web, "web", ""},
		"a variable":        {kustomization("a", app+"postBuild: {substitute: {TEAM: 7}}"), variable, "web-7", ""},
		"an unset variable": {kustomization("a", app+"postBuild: {substitute: {OTHER: a}}"), variable, "web-${TEAM}", ""},
		"variables that a later one deploys": {
			kustomization("a", fromVariables) + kustomization("b", "path: vars, sourceRef: {kind: GitRepository, name: here}"),
			variable + "-- vars/vars.yaml --\n" + object("v1", "ConfigMap", "vars", "data: {TEAM: shop}"), "web-shop", "",
		},
		"variables of a Secret": {
			kustomization("a", strings.Replace(fromVariables, "ConfigMap", "Secret", 1)) + object("v1", "Secret", "vars", "data: {TEAM: c2hvcA==}"),
			variable, "web-${TEAM}", "",
		},
		"an artifact": {kustomization("a", artifact+"path: copy") + generator("{from: '@git/app/**', to: '@artifact/copy/'}"), web, "web", ""},
		"a generator that waits itself": {
			kustomization("a", artifact+"path: copy") + kustomization("b", strings.Replace(fromVariables, "app", "later", 1)),
			web + "-- later/g.yaml --\n" + generator("{from: '@git/app/**', to: '@artifact/copy/'}"), "web", "",
		},
		"a source that a later one deploys": {
			kustomization("a", "path: none, sourceRef: {kind: GitRepository, name: far}") + kustomization("b", app),
			"-- app/far.yaml --\n" + sourceOf("GitRepository", "far", "url: 'https://git.example.com/far'"), "", "another repository",
		},
		"a folder that is copied itself": {kustomization("a", artifact+"path: copy/app") + generator("{from: '@git/app/', to: '@artifact/copy/'}"), web, "web", ""},
		"a path that holds only a copied folder": {
			kustomization("a", artifact+"path: app, targetNamespace: shop") + generator("{from: '@git/app/', to: '@artifact/app/'}"), web, "shop/web", "",
		},
		"a whole source":       {kustomization("a", artifact+"path: app") + generator("{from: '@git/**', to: '@artifact/', exclude: ['*.md']}"), web, "web", ""},
		"an excluded manifest": {kustomization("a", artifact) + generator("{from: '@git/app/**', to: '@artifact/', exclude: [web.yaml]}"), web, "web", "mixes or filters"},
		"a file copied over a folder": {
			kustomization("a", artifact) + generator("{from: '@git/app/**', to: '@artifact/'}, {from: '@git/more.yaml', to: '@artifact/'}"),
			web + "-- more.yaml --\n" + account("more"), "web", "mixes or filters",
		},
		"a base that keeps its place": {
			kustomization("a", artifact+"path: prod") + generator("{from: '@git/apps/base/**', to: '@artifact/base/'}, {from: '@git/apps/prod/**', to: '@artifact/prod/'}"),
			overlay, "base", "",
		},
		"a base from elsewhere": {
			kustomization("a", artifact+"path: prod") + generator("{from: '@git/app/**', to: '@artifact/base/'}, {from: '@git/apps/prod/**', to: '@artifact/prod/'}"),
			overlay + web, "base", "mixes or filters",
		},
		"an unused folder from elsewhere": {
			kustomization("a", artifact+"path: base") + generator("{from: '@git/apps/base/**', to: '@artifact/base/'}, {from: '@git/app/**', to: '@artifact/other/'}"),
			base + "-- app/notes.txt --\n", "base", "",
		},
		"a pathPattern": {
			kustomization("a", artifact) + strings.Replace(generator("{from: '@git/apps/{app}/**', to: '@artifact/'}"), "artifacts: [{name: made", "pathPattern: '@git/apps/{app}', artifacts: [{name: '{app}'", 1),
			"-- apps/Made/a.yaml --\n" + account("made") + "-- apps/other/a.yaml --\n" + account("other"), "made", "",
		},
		"a bucket":            {kustomization("a", "path: app, sourceRef: {kind: Bucket, name: b}") + sourceOf("Bucket", "b", ""), web, "", "its source is remote"},
		"a spec of bad shape": {kustomization("a", "path: [app]"), web, "", "wrong type"},
		"a ResourceSet":       {object("fluxcd.controlplane.io/v1", "ResourceSet", "a", "spec: {}"), "", "", "its templates are not rendered"},
	} {
		t.Run(name, func(t *testing.T) { read(t, c.objects, c.files, nil).Expect(t, c.accounts, c.gap) })
	}
}

func TestAnUndefinedArtifactMayBePackedFromAFolder(t *testing.T) {
	for kind, want := range map[string]struct{ accounts, gap string }{
		"OCIRepository": {"shop/web", ""},
		"GitRepository": {"web", "is not in this repository"},
	} {
		sync := kustomization("a", "path: ./app, targetNamespace: shop, sourceRef: {kind: "+kind+", name: flux-system}")
		files := "-- k8s/clusters/prod/sync.yaml --\n" + sync + "-- k8s/app/web.yaml --\n" + account("web")
		repotest.Read(t, files, ".", nil).Expect(t, want.accounts, want.gap)
	}
}

func TestWhatAWaitingKustomizationDeploysIsNoSecondCluster(t *testing.T) {
	const packed = "sourceRef: {kind: OCIRepository, name: flux-system}, "
	files := "-- k8s/cluster/sync.yaml --\n" + kustomization("all", packed+"path: ./apps, postBuild: {substituteFrom: [{kind: ConfigMap, name: far}]}") +
		"-- k8s/apps/sync.yaml --\n" + kustomization("web", packed+"path: ./web") + "-- k8s/web/web.yaml --\n" + account("web")
	repotest.Read(t, files, ".", nil).Expect(t, "web", "")
}

func TestAFailedSubstitutionIsAGapThatCounts(t *testing.T) {
	got := read(t, kustomization("a", app+"postBuild: {substitute: {TEAM: shop}}"), "-- app/web.yaml --\n"+account("web-${TEAM"), nil)
	got.Expect(t, "web-${TEAM", "could not be substituted")
	for _, gap := range got.Gaps {
		if gap.Tolerated || gap.Reason != api.Unrendered || gap.Location.File != "app/web.yaml" || len(gap.Inputs) == 0 {
			t.Errorf("got %+v", gap)
		}
	}
}

var chartTemplate = account("{{ .Release.Name }}-{{ .Values.team }}")

func TestHelmReleases(t *testing.T) {
	const (
		chartSpec = "chart: web, sourceRef: {kind: GitRepository, name: here}"
		local     = "chart: {spec: {" + chartSpec + "}}, "
		rename    = `postRenderers: [{kustomize: {patches: [{target: {kind: ServiceAccount}, patch: '[{"op": "OP", "path": "/metadata/name", "value": "new"}]'}]}}]`
	)
	files := "-- web/Chart.yaml --\n{apiVersion: v2, name: web, version: 1.0.0}\n-- web/values.yaml --\nteam: own\n" +
		"-- web/templates/a.yaml --\n" + chartTemplate + "-- prod.yaml --\nteam: prod\n"
	values := object("v1", "ConfigMap", "values", "data: {values.yaml: 'team: map', one: key, quoted: '\"007\"', list: 'a,b'}")
	at := func(key, path string) string {
		return "{kind: ConfigMap, name: values, valuesKey: " + key + ", targetPath: " + path + "}"
	}
	fromSecret := func(fields string) string {
		return helmRelease(local + "valuesFrom: [{kind: Secret, name: s, " + fields + "}]")
	}
	for name, c := range map[string]struct{ objects, accounts, gap string }{
		"defaults":           {helmRelease(local), "flux/web-own", ""},
		"a target namespace": {helmRelease(local + "targetNamespace: shop"), "shop/shop-web-own", ""},
		"a long name":        {helmRelease(local + "releaseName: " + strings.Repeat("a", 54)), "flux/" + strings.Repeat("a", 40) + "-a3f01b693925-own", ""},
		"a HelmChart":        {helmRelease("chartRef: {kind: HelmChart, name: c}") + sourceOf("HelmChart", "c", chartSpec), "flux/web-own", ""},
		"valuesFiles":        {helmRelease("chart: {spec: {valuesFiles: [prod.yaml], " + chartSpec + "}}"), "flux/web-prod", ""},
		"absent valuesFiles": {helmRelease("chart: {spec: {valuesFiles: [none.yaml], " + chartSpec + "}}"), "", "none.yaml is not in this repository"},
		"valuesFrom":         {helmRelease(local+"valuesFrom: [{kind: ConfigMap, name: values}]") + values, "flux/web-map", ""},
		"values over those":  {helmRelease(local+"values: {team: inline}, valuesFrom: [{kind: ConfigMap, name: values}]") + values, "flux/web-inline", ""},
		"a targetPath":       {helmRelease(local+"valuesFrom: [{kind: ConfigMap, name: values, valuesKey: one, targetPath: team}]") + values, "flux/web-key", ""},
		"optional values":    {helmRelease(local + "valuesFrom: [{kind: ConfigMap, name: none, optional: true}]"), "flux/web-own", ""},
		"a Secret's values":  {helmRelease(local + "valuesFrom: [{kind: Secret, name: values}]"), "flux/web-own", "without the values"},
		"a Secret's field":   {helmRelease(local + "valuesFrom: [{kind: Secret, name: values, targetPath: password}]"), "flux/web-own", ""},
		"a Secret's login":   {fromSecret("targetPath: oidc.clientID"), "flux/web-own", ""},
		"a Secret's switch":  {fromSecret("targetPath: rbac.wide"), "flux/web-own", "without the values"},
		"an optional switch": {fromSecret("targetPath: wide, optional: true"), "flux/web-own", "without the values"},
		"a host's processes": {fromSecret("targetPath: agent.hostPID"), "flux/web-own", "without the values"},
		"a Secret's name":    {fromSecret("targetPath: auth.existingSecret"), "flux/web-own", "without the values"},
		"a later entry":      {helmRelease(local+"valuesFrom: ["+at("one", "team")+", {kind: ConfigMap, name: values}]") + values, "flux/web-map", ""},
		"an inline scalar":   {helmRelease(local+"values: {team: inline}, valuesFrom: ["+at("one", "team")+"]") + values, "flux/web-inline", ""},
		"an inline map":      {helmRelease(local+"values: {team: {a: inline}}, valuesFrom: ["+at("one", "team.a")+"]") + values, "flux/web-map[a:key]", ""},
		"a quoted value":     {helmRelease(local+"valuesFrom: ["+at("quoted", "team")+"]") + values, "flux/web-007", ""},
		"a literal value":    {helmRelease(local+"valuesFrom: ["+at("list", "team, literal: true")+"]") + values, "flux/web-a,b", ""},
		"an absent key":      {helmRelease(local+"valuesFrom: ["+at("none", "team")+"]") + values, "flux/web-own", "without the values"},
		"an artifact's values": {
			helmRelease("chartRef: {kind: ExternalArtifact, name: made}") +
				generator("{from: '@git/web/', to: '@artifact/'}, {from: '@git/prod.yaml', to: '@artifact/web/values.yaml', strategy: Merge}"),
			"flux/web-prod", "",
		},
		"a post-renderer": {helmRelease(local + strings.Replace(rename, "OP", "replace", 1)), "flux/new", ""},
		"one that fails":  {helmRelease(local + strings.Replace(rename, "OP", "test", 1)), "flux/web-own", "do not apply"},
		"objects among the values of a remote chart": {
			helmRelease("chartRef: {kind: OCIRepository, name: o}, values: {extra: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: extra}}]}") +
				sourceOf("OCIRepository", "o", "url: 'oci://charts.example.com/web'"),
			"flux/extra", "nothing is fetched",
		},
	} {
		t.Run(name, func(t *testing.T) { read(t, c.objects, files, nil).Expect(t, c.accounts, c.gap) })
	}
}

// serveChart serves a repository with version 1.0.0 of the chart web, and gives its address.
func serveChart(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	_, err := chartutil.Save(&chart.Chart{
		Metadata:  &chart.Metadata{APIVersion: "v2", Name: "web", Version: "1.0.0"},
		Templates: []*common.File{{Name: "templates/a.yaml", Data: []byte(chartTemplate)}},
	}, dir)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "index.yaml"), []byte("entries: {web: [{version: 1.0.0, urls: [web-1.0.0.tgz]}]}"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAStaleCachedDownloadIsAToleratedGap(t *testing.T) {
	repository := sourceOf("HelmRepository", "charts", "url: '"+serveChart(t)+"'")
	for version, whyGap := range map[string]string{"1.x": "may have a newer one", "1.0.0": ""} {
		t.Run(version, func(t *testing.T) {
			objects := repository + helmRelease("values: {team: a}, chart: {spec: {chart: web, version: "+version+", sourceRef: {kind: HelmRepository, name: charts}}}")
			cache := t.TempDir()
			read(t, objects, "", fetch.New(fetch.Options{Cache: cache, Online: true})).Expect(t, "flux/web-a", "")
			offline := read(t, objects, "", fetch.New(fetch.Options{Cache: cache}))
			offline.Expect(t, "flux/web-a", whyGap)
			for _, gap := range offline.Gaps {
				if !gap.Tolerated || gap.Reason != api.Stale {
					t.Errorf("got %+v", gap)
				}
			}
			if at := offline.Objects["web-a"].Origin.Locate(nil, 0).String(); at != "cluster/sync.yaml:6" {
				t.Errorf("the chart's object is at %s, and not at its HelmRelease", at)
			}
		})
	}
}
