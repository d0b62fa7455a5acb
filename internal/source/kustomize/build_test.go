package kustomize_test

import (
	"strings"
	"testing"

	"secret-audit/internal/testutil/repotest"
)

func TestMain(m *testing.M) { repotest.Main(m) }

// build reads a kustomization in the folder top, beside a base with the ServiceAccount web.
func build(t *testing.T, kustomization, files string) repotest.Result {
	t.Helper()
	base := "-- base/kustomization.yaml --\nresources: [web.yaml]\n-- base/web.yaml --\n" + repotest.Account("web") + "  labels:\n    tier: base\n"
	return repotest.Read(t, "-- top/kustomization.yaml --\n"+kustomization+"\n"+base+files, "top", nil)
}

func TestWhatIsBuiltAndWhatIsAGap(t *testing.T) {
	const (
		onBase   = "namePrefix: x-\nresources: [../base]\n"
		onRemote = "namePrefix: x-\nresources: [../base, 'https://example.com/all.yaml']\n"
		patch    = "patches: [{patch: '{apiVersion: v1, kind: ServiceAccount, metadata: {name: other}}'}]"
	)
	for name, c := range map[string]struct{ kustomization, files, accounts, gap string }{
		"an overlay":                 {onBase + "namespace: shop", "", "shop/x-web", ""},
		"keys in any letter case":    {"NamePrefix: x-\nRESOURCES: [../base]", "", "x-web", ""},
		"a remote base":              {"namePrefix: x-\nresources: [../base, 'https://example.com/all.yaml']", "", "x-web", "it is remote"},
		"a patch of a remote base":   {"namePrefix: x-\nresources: [../base, 'https://example.com/all.yaml']\n" + patch, "", "x-web", "it is remote"},
		"replicas of a remote base":  {onRemote + "replicas: [{name: queue, count: 3}]", "", "x-web", "it is remote"},
		"replicas of nothing":        {onBase + "replicas: [{name: queue, count: 3}]", "", "web", "replicas matches no"},
		"a merge into a remote base": {onRemote + "configMapGenerator: [{name: queue, behavior: merge, literals: [a=b]}]", "", "x-web", "it is remote"},
		"a var of a remote base":     {onRemote + "vars: [{name: Q, objref: {apiVersion: v1, kind: Service, name: queue}}]", "", "x-web", "it is remote"},
		"replacements from a remote base and from a local one": {
			onRemote + "replicas: [{name: queue, count: 3}]\nreplacements: [{path: r.yaml}]",
			`-- top/r.yaml --
- {source: {kind: Service, name: queue}, targets: [{select: {name: web}, fieldPaths: [metadata.labels.tier]}]}
- {source: {name: x-web, fieldPath: metadata.labels.tier}, targets: [{select: {name: web}, fieldPaths: [metadata.name]}]}
`, "base", "it is remote",
		},
		"a patch of nothing":     {onBase + patch, "", "web", "a patch matches no"},
		"an absent file":         {"resources: [../base, none.yaml]", "", "web", "it does not exist"},
		"a file outside":         {"resources: [../base, ../../all.yaml]", "", "web", "outside the repository"},
		"a plain folder":         {"resources: [../base, ../plain]", "-- plain/a.txt --\n", "web", "has no kustomization"},
		"a built-in plugin":      {onBase + "transformers: ['{apiVersion: builtin, kind: SuffixTransformer, metadata: {name: s}, suffix: -y, fieldSpecs: [{path: metadata/name}]}']", "", "x-web-y", ""},
		"another plugin":         {onBase + "generators: ['{apiVersion: example.com/v1, kind: Run, metadata: {name: r}}']", "", "x-web", "nothing is run"},
		"a chart that is absent": {onBase + "helmCharts: [{name: db, repo: 'https://example.com'}]", "", "x-web", "not vendored"},
		"an unknown field":       {onBase + "colour: red", "", "web", "unknown field"},
		"a second document":      {onBase + "---\n" + repotest.Account("hidden"), "", "x-web", "an object follows"},
	} {
		t.Run(name, func(t *testing.T) { build(t, c.kustomization, c.files).Expect(t, c.accounts, c.gap) })
	}
}

func TestAFieldIsLocatedWhereItIsWritten(t *testing.T) {
	got := build(t, `resources: [../base]
generatorOptions: {disableNameSuffixHash: true}
patches:
  - path: patch.yaml
  - target: {kind: ServiceAccount}
    patch: |
      - {op: add, path: /metadata/labels/inline, value: a}
secretGenerator:
  - name: db
    literals:
      - user=a
    envs: [db.env]`, "-- top/patch.yaml --\n"+repotest.Account("web")+"  labels:\n    patched: a\n-- top/db.env --\nhost=a\nport=1\n")
	got.Expect(t, "web", "")
	for field, want := range map[string]string{
		"web.metadata.labels.tier":    "base/web.yaml:6",
		"web.metadata.labels.patched": "top/patch.yaml:6",
		"web.metadata.labels.inline":  "top/kustomization.yaml:7",
		"db.data.user":                "top/kustomization.yaml:11",
		"db.data.port":                "top/db.env:2",
		"db.type":                     "top/kustomization.yaml:9",
	} {
		steps := strings.Split(field, ".")
		if at := got.Objects[steps[0]].Origin.Locate(steps[1:], 0).String(); at != want {
			t.Errorf("%s is at %s, want %s", field, at, want)
		}
	}
}

func TestAGapNamesARemoteBaseWithoutItsLoginOrQuery(t *testing.T) {
	for address, want := range map[string]struct{ what, identity string }{
		"https://ann:word@example.com/all.yaml?key=word": {"example.com/all.yaml", "example.com/all.yaml"},
		"https://example.com/v1.2.3/all.yaml":            {"example.com/v1.2.3/all.yaml", "example.com/*/all.yaml"},
		"git@github.com:shop/base?ref=main":              {"github.com:shop/base", "github.com:shop/base"},
	} {
		gaps := build(t, "resources: ['"+address+"']", "").Gaps
		const place = " in top/kustomization.yaml"
		if len(gaps) != 1 || gaps[0].What != "remote "+want.what+place || gaps[0].Identity() != "remote "+want.identity+place {
			t.Errorf("%s: got %+v", address, gaps)
		}
	}
}
