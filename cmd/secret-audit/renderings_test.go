package main

import (
	cryptorand "crypto/rand"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"secret-audit/internal/command"
)

// cachedRepository has an overlay, a chart and a Flux Kustomization. Each file has several forms, of which the first is committed.
func cachedRepository(password string) map[string][]string {
	const (
		role    = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [''], resources: [%s], verbs: [get]}]}"
		binding = "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %[1]s}, roleRef: {kind: ClusterRole, name: %[2]s}, subjects: [{kind: User, name: %[1]s}]}"
		overlay = "namespace: %s\nresources: [../base]\nsecretGenerator: [{name: db, envs: [db.env]}]"
		sync    = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps, namespace: flux-system}, " +
			"spec: {path: ./apps, targetNamespace: %s, sourceRef: {kind: GitRepository, name: flux-system}}}"
	)
	return map[string][]string{
		"base/kustomization.yaml":   {"resources: [role.yaml, binding.yaml]", "resources: [role.yaml]", "resources: [role.yaml, binding.yaml, absent.yaml]"},
		"base/role.yaml":            {fmt.Sprintf(role, "pods"), fmt.Sprintf(role, "secrets"), "\n\n" + fmt.Sprintf(role, "secrets")},
		"base/binding.yaml":         {fmt.Sprintf(binding, "ann", "view"), fmt.Sprintf(binding, "ann", "edit"), "{broken"},
		"prod/kustomization.yaml":   {fmt.Sprintf(overlay, "prod"), fmt.Sprintf(overlay, "shop")},
		"prod/db.env":               {"PASSWORD=" + password, "PASSWORD=" + password + "\nTOKEN=x" + password},
		"chart/Chart.yaml":          {"{apiVersion: v2, name: web, version: 1.0.0}", "{apiVersion: v2, name: web, version: 1.1.0}"},
		"chart/values.yaml":         {"{role: view, password: " + password + "}", "{role: admin, password: " + password + "}"},
		"chart/templates/rbac.yaml": {fmt.Sprintf(binding, "bob", "{{ .Values.role }}"), fmt.Sprintf(binding, "eve", "{{ .Values.role }}")},
		"chart/templates/db.yaml":   {"{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {password: {{ b64enc .Values.password }} } }", ""},
		"clusters/prod/apps.yaml":   {fmt.Sprintf(sync, "apps"), fmt.Sprintf(sync, "kube-system")},
		"apps/kustomization.yaml":   {"resources: [binding.yaml]", "resources: [binding.yaml, ../base]"},
		"apps/binding.yaml":         {fmt.Sprintf(binding, "joe", "view"), fmt.Sprintf(binding, "joe", "admin")},
	}
}

func commitAll(t *testing.T, dir string) {
	t.Helper()
	gitIn(t, dir, "add", "--all")
	gitIn(t, dir, "commit", "--quiet", "--allow-empty", "--message", "change")
}

func startCachedRepository(t *testing.T, forms map[string][]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	gitIn(t, dir, "init", "--quiet")
	for name, texts := range forms {
		writeFiles(t, dir, name, texts[0])
	}
	commitAll(t, dir)
	return dir
}

func keptRenderings(cache string) []string {
	records, _ := filepath.Glob(filepath.Join(cache, "renderings", "*", "*"))
	return records
}

func TestTheCacheChangesNoAnswerAndShowsNoValue(t *testing.T) {
	t.Parallel()
	password, cache := "k9"+strings.ToLower(cryptorand.Text()), t.TempDir()
	forms := cachedRepository(password)
	dir, names := startCachedRepository(t, forms), slices.Sorted(maps.Keys(forms))
	random, codes := rand.New(rand.NewPCG(31, 0)), map[int]bool{} //nolint:gosec // The test must repeat.
	stopped := command.Environment{Now: sync.OnceValue(time.Now)}
	for step := range 12 {
		name := names[random.IntN(len(names))]
		writeFiles(t, dir, name, forms[name][1+random.IntN(len(forms[name])-1)])
		gate := []string{"gate", "--base", "HEAD", dir, "-o", "json"}
		want := invokeIn(t, stopped, gate...)
		codes[want.code] = true
		for _, state := range []string{"that of the commit before", "that of the base"} {
			got := invokeIn(t, stopped, append(gate, "--cache", cache)...)
			// Advised commands repeat the flag.
			if got.code != want.code || strings.ReplaceAll(got.out, " --cache "+cache, "") != want.out || got.err != want.err {
				t.Fatalf("step %d changes %s, and with the cache as %s the answer is\n%v\nand not\n%v", step, name, state, got, want)
			}
		}
		commitAll(t, dir)
	}
	if !codes[0] || !codes[1] || len(keptRenderings(cache)) == 0 {
		t.Fatalf("the steps show too little: the exit codes are %v, with %d records", codes, len(keptRenderings(cache)))
	}
	for _, name := range keptRenderings(cache) {
		record, err := os.ReadFile(name)
		must(t, err)
		for _, text := range []string{password[:9], encode(password[:9]), "apiVersion", "db.env"} {
			if strings.Contains(string(record), text) {
				t.Fatalf("%s can be read", name)
			}
		}
	}
}

func TestRenderingsAreKeptOnlyWhereThatIsSafe(t *testing.T) {
	t.Parallel()
	dir := startCachedRepository(t, cachedRepository("changeme"))
	elsewhere := save(t, "values.yaml", "role: view")
	behindLink := t.TempDir()
	writeFiles(t, dir, "link", "-> "+behindLink)
	for name, c := range map[string]struct {
		cache string
		flags []string
		says  string
	}{
		"in the repository":       {cache: filepath.Join(dir, ".cache"), says: "a change could plant one"},
		"behind a change's link":  {cache: filepath.Join(dir, "link"), says: "a change could plant one"},
		"in a file":               {cache: elsewhere, says: "not a directory"},
		"with a value of a flag":  {cache: t.TempDir(), flags: []string{"--set", "role=view"}},
		"with values from beside": {cache: t.TempDir(), flags: []string{"--values", elsewhere}},
	} {
		o := invoke(t, append([]string{"gate", "--base", "HEAD", dir, "--gaps", "none", "--cache", c.cache}, c.flags...)...)
		if o.code != 0 || !strings.Contains(o.err, c.says) || len(keptRenderings(c.cache)) > 0 {
			t.Errorf("%s: %d records, %v", name, len(keptRenderings(c.cache)), o)
		}
	}
}
