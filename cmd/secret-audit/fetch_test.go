package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Version 2 of this chart starts to read every Secret, unless its values say otherwise.
const remoteTemplate = `{{ if and .Values.wide (semverCompare ">=2" .Chart.Version) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ .Release.Name }}}
rules: [{apiGroups: [""], resources: [secrets], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{ .Release.Name }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Name }}}
subjects: [{kind: ServiceAccount, name: web, namespace: {{ .Release.Namespace }}}]
{{ end }}
{{ if .Values.broken }}{{ fail "no" }}{{ end }}
`

func packChart(t *testing.T, version string) []byte {
	t.Helper()
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for name, text := range map[string]string{
		"Chart.yaml":          "{apiVersion: v2, name: web, version: " + version + "}",
		"values.yaml":         "wide: true",
		"narrow.yaml":         "wide: false",
		"other.yaml":          "other: true",
		".helmignore":         "rbac.yaml",
		"templates/rbac.yaml": remoteTemplate,
	} {
		_ = archive.WriteHeader(&tar.Header{Name: "web/" + name, Size: int64(len(text))})
		_, _ = archive.Write([]byte(text))
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		t.Error(err)
	}
	return out.Bytes()
}

// serveCharts gives the address of an index and registry on the loopback, and the count of its requests.
func serveCharts(t *testing.T) (string, *atomic.Int32) {
	t.Helper()
	var requests atomic.Int32
	var blobs sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path == "/index.yaml" {
			_, _ = w.Write([]byte("entries: {web: [{version: 1.0.0, urls: [1.0.0]}, {version: 2.0.0, urls: [2.0.0]}, {version: 2.1.0, urls: [2.1.0]}]}"))
			return
		}
		tag, isManifest := strings.CutPrefix(r.URL.Path, "/v2/web/manifests/")
		switch {
		case isManifest:
			packed := packChart(t, tag)
			digest := fmt.Sprintf("sha256:%x", sha256.Sum256(packed))
			blobs.Store(digest, packed)
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			_, _ = fmt.Fprintf(w, `{"layers": [{"mediaType": "application/tar+gzip", "digest": %q, "size": %d}]}`, digest, len(packed))
		case strings.HasPrefix(r.URL.Path, "/v2/web/blobs/"):
			packed, _ := blobs.Load(path.Base(r.URL.Path))
			_, _ = w.Write(packed.([]byte)) //nolint:gosec // No browser asks.
		default:
			_, _ = w.Write(packChart(t, r.URL.Path[1:]))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, &requests
}

// Each takes an address, a version and more fields, and has the version on line 8.
const (
	remoteRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec:
  chart:
    spec:
      chart: web
      version: %[2]s
      sourceRef: {kind: HelmRepository, name: charts}
%[3]s
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: shop}
spec: {url: "%[1]s"}
`
	remoteApplication = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  destination: {name: in-cluster, namespace: shop}
  source:
    chart: web
    targetRevision: %[2]s
    repoURL: "%[1]s"
%[3]s
`
	umbrellaChart = `apiVersion: v2
name: umbrella
version: 1.0.0
dependencies:
  - name: web
    alias: shop
    repository: "%[1]s"
    version: %[2]s
%[3]s
`
)

func TestFetchDependencies(t *testing.T) {
	address, requests := serveCharts(t)
	umbrella := func(version, more string, files ...string) string {
		dir := filepath.Dir(save(t, "Chart.yaml", fmt.Sprintf(umbrellaChart, address, version, more)))
		files = append(files, "extra.yaml", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: other}}")
		for file := range slices.Chunk(files, 2) {
			must(t, os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600))
		}
		return dir
	}
	first := umbrella("1.0.0", "")
	gate := func(base, head string, code int, want string, flags ...string) {
		t.Helper()
		o := invoke(t, append([]string{"gate", "--base", base, "-f", head, "--gaps", "changed", "--cache", t.TempDir(), "-o", "json"}, flags...)...)
		if o.code != code || !strings.Contains(o.out, want) || strings.Contains(o.out, ".fetched") {
			t.Errorf("want exit code %d and %q, got %d:\n%s%s", code, want, o.code, o.out, o.err)
		}
	}
	off := umbrella("2.0.0", "    condition: shop.enabled", "values.yaml", "shop: {enabled: false}")
	gate(off, off, 0, `"complete": true`, "--fetch")
	gate(first, umbrella("2.0.0", ""), 3, "pass --fetch")
	if requests.Load() > 0 {
		t.Error("a dependency was fetched that is switched off, or without the flag")
	}
	gate(first, umbrella("2.0.0", ""), 1, `"line": 8`, "--fetch")
	gate(off, umbrella("2.0.0", ""), 1, `"line": 8`, "--fetch")
	gate(first, umbrella("2.0.0", "", "values.yaml", "shop: {wide: false}"), 0, `"complete": true`, "--fetch")
	gate(first, umbrella("2.0.0", "", "values.yaml", "shop: {broken: true}"), 3, "dependency web of chart", "--fetch")
	gate(first, umbrella("'>=1'", "", "Chart.lock", "dependencies: [{name: web, version: 1.0.0, repository: '"+address+"'}]"), 0, `"complete": true`, "--fetch")
	gate(first, umbrella("3.0.0", ""), 3, "no such chart or version", "--fetch")
	gate(umbrella("1.9.0", ""), umbrella("2.0.0", ""), 3, "nothing to compare", "--fetch")
}

func TestFetch(t *testing.T) {
	known, _ := serveCharts(t)
	stranger, strangerRequests := serveCharts(t)
	gate := func(t *testing.T, before, after string, code int, want string, flags ...string) {
		t.Helper()
		base := filepath.Dir(save(t, "web.yaml", before))
		head := filepath.Dir(save(t, "web.yaml", after))
		args := []string{"gate", "--base", base, "-f", head, "--gaps", "changed", "--cache", t.TempDir(), "-o", "json"}
		o := invoke(t, append(args, flags...)...)
		if o.code != code || !strings.Contains(o.out, want) {
			t.Errorf("want exit code %d and %q, got %d:\n%s%s", code, want, o.code, o.out, o.err)
		}
	}
	for name, c := range map[string]struct{ form, narrow, narrowFile, broken string }{
		"flux": {remoteRelease, "  values: {wide: false}", "      valuesFiles: [other.yaml]", "  values: {broken: true}"},
		"argo": {remoteApplication, "    helm: {values: 'wide: false'}", "    helm: {valueFiles: [narrow.yaml]}", "    helm: {values: 'broken: true'}"},
	} {
		t.Run(name, func(t *testing.T) {
			at := func(version, more string) string { return fmt.Sprintf(c.form, known, version, more) }
			first, second := at("1.0.0", ""), at("2.0.0", "")
			cache := t.TempDir()
			gate(t, first, second, 3, "pass --fetch")
			gate(t, first, second, 1, `"line": 8`, "--fetch", "--cache", cache)
			gate(t, first, second, 1, "shop/web", "--cache", cache)
			gate(t, second, at("2.x", ""), 0, `"complete": true`, "--fetch")
			gate(t, first, at("2.0.0", c.narrow), 0, `"complete": true`, "--fetch")
			gate(t, first, at("2.0.0", c.narrowFile), 0, `"complete": true`, "--fetch")
			gate(t, first, at("2.0.0", c.broken), 3, `"templates/rbac.yaml of `, "--fetch")
			gate(t, at("1.9.0", ""), second, 3, "nothing to compare", "--fetch")
			gate(t, at("2.1.0", ""), second, 3, "nothing to compare", "--cache", cache)

			moved := fmt.Sprintf(c.form, stranger, "2.0.0", "")
			strangerRequests.Store(0)
			gate(t, first, moved, 3, "fetch.hosts", "--fetch")
			if strangerRequests.Load() > 0 {
				t.Error("a host that only the change names was asked")
			}
			settings := save(t, "settings.yaml", "fetch: {hosts: ['"+strings.TrimPrefix(stranger, "http://")+"']}")
			gate(t, first, moved, 1, "shop/web", "--fetch", "--config", settings)
		})
	}
}

func TestFetchByChartRef(t *testing.T) {
	address, _ := serveCharts(t)
	release := func(tag string) string {
		return filepath.Dir(save(t, "web.yaml", `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec:
  chartRef: {kind: OCIRepository, name: web}
  postRenderers:
    - kustomize:
        patches:
          - target: {kind: ClusterRoleBinding}
            patch: '[{"op": "add", "path": "/metadata/labels", "value": {"team": "shop"}}]'
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: web, namespace: shop}
spec: {url: "oci://`+strings.TrimPrefix(address, "http://")+`/web", insecure: true, ref: {tag: `+tag+`}}
`))
	}
	o := invoke(t, "gate", "--base", release("1.0.0"), "-f", release("2.0.0"), "--fetch", "--cache", t.TempDir())
	if o.code != 1 || !strings.Contains(o.out, "web.yaml:5") || strings.Count(o.err, "Fetching the chart web from 127.0.0.1:") != 2 {
		t.Errorf("exit code %d:\n%s%s", o.code, o.out, o.err)
	}
}
