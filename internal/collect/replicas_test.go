package collect_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
	"secret-audit/internal/source/manifest"
)

const password = "Zq8" + "vLx2" + "Kd7mWp"

// pods is a dump in which each pod takes four lines, and each ReplicaSet has six pods.
func pods(count int) string {
	var dump strings.Builder
	fmt.Fprintf(&dump, `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"db","namespace":"shop","resourceVersion":"1"},"stringData":{"password":%q}}`, password)
	for i := range count {
		fmt.Fprintf(&dump, `
{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web-%[1]d","namespace":"shop","resourceVersion":"1","labels":{"app":"web"},
"ownerReferences":[{"apiVersion":"apps/v1","kind":"ReplicaSet","name":"web-%[2]d","controller":true}]},"spec":{"nodeName":"node-%[1]d",
"volumes":[{"name":"kube-api-access-%[1]d","projected":{"sources":[{"serviceAccountToken":{}}]}},{"name":"db","secret":{"secretName":"db"}}],
"containers":[{"name":"web","args":["--port=8080"],"volumeMounts":[{"name":"kube-api-access-%[1]d"},{"name":"db"}],"env":[{"name":"DB_PASSWORD","value":%[3]q}]}]}}`,
			i, i/6, password)
	}
	return dump.String()
}

func modelOf(tb testing.TB, dump string, options collect.Options) *model.Model {
	tb.Helper()
	c := collect.Start(tb.Context(), options)
	broken := (&manifest.Reader{File: "dump.json", Object: c.Object}).Read(tb.Context(), strings.NewReader(dump))
	m, err := c.Finish(tb.Context())
	if err != nil || broken != nil {
		tb.Fatal(err, broken)
	}
	return m
}

func withRules(tb testing.TB) collect.Options {
	tb.Helper()
	return collect.Options{FindCopies: true, Engine: sync.OnceValues(func() (*rules.Engine, error) { return rules.Load(tb.Context(), rules.Options{}) })}
}

func TestReplicasGiveOneWorkloadAndKeepTheirLines(t *testing.T) {
	options := withRules(t)
	var lines sync.Map
	options.Observe = func(facts *credentials.Facts) {
		if len(facts.Candidates) > 0 {
			lines.Store(facts.Object.Name, facts.Candidates[0].Location)
		}
	}
	got := modelOf(t, pods(18), options)
	if len(got.Findings) != 6 || len(got.Inventory.Workloads) != 3 {
		t.Errorf("%d findings and %d workloads", len(got.Findings), len(got.Inventory.Workloads))
	}
	for i := range 18 {
		if at, _ := lines.Load(fmt.Sprint("web-", i)); at != (ident.Location{File: "dump.json", Line: 5 + 4*i}) {
			t.Errorf("the password of pod %d is at %v", i, at)
		}
	}
}

func TestWhereAFindingIsReported(t *testing.T) {
	const spec = `{containers: [{name: web, env: [{name: DB_PASSWORD, value: ` + password + `}]}]}`
	pod := func(owners string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: web-1, ownerReferences: [` + owners + `]}, spec: ` + spec + "}\n"
	}
	const (
		owner       = `{apiVersion: apps/v1, kind: StatefulSet, name: web, controller: true}`
		statefulSet = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {template: {spec: `
	)
	for name, test := range map[string]struct{ documents, want string }{
		"a bare pod":               {pod(""), "Pod"},
		"a pod and its template":   {pod(owner) + "---\n" + statefulSet + spec + "}}}", "StatefulSet"},
		"a pod of an old template": {pod(owner) + "---\n" + statefulSet + "{}}}}", "StatefulSet"},
	} {
		findings := modelOf(t, "---\n"+test.documents, withRules(t)).Findings
		if len(findings) != 1 || findings[0].Object.Kind != test.want {
			t.Errorf("%s: got %d findings, want one in the %s", name, len(findings), test.want)
		}
	}
}

func TestAUIDMakesADumpOnlyInAListing(t *testing.T) {
	for _, test := range []struct {
		list, item string
		want       bool
	}{
		{`"resourceVersion":""`, `,"uid":"1"`, true},
		{`"resourceVersion":""`, ``, false},
		{``, `,"uid":"1"`, false},
	} {
		text := `{"apiVersion":"v1","kind":"List","metadata":{` + test.list + `},"items":[{"apiVersion":"v1","kind":"Secret","metadata":{"name":"db"` + test.item + `}}]}`
		if got := modelOf(t, text, collect.Options{}).Inventory.Secrets[0].Observed; got != test.want {
			t.Errorf("%s: it is taken for a dump: %t", text, got)
		}
	}
}
