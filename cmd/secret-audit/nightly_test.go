package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/cli"
	"secret-audit/internal/testutil/synth"
)

func TestNightlyKeepsItsBaselineAndPrunesTheRest(t *testing.T) {
	reader := func(name string) []synth.Object {
		return synth.Grant("", name, synth.Rule("get", "", "secrets"), synth.User(name))
	}
	one, two, dir := saveAll(t, reader("ann")), saveAll(t, reader("ann"), reader("bob")), t.TempDir()
	broken := saveAll(t, reader("bob"))
	must(t, os.WriteFile(filepath.Join(broken, "ann.yaml"), []byte("apiVersion: v1\nkind: [\n"), 0o600))
	// This is what the first release's CronJob leaves on its volume.
	succeed(t, "snapshot", filepath.Join(dir, "last.snapshot"), "-f", one)
	must(t, os.MkdirAll(filepath.Join(dir, "history"), 0o750))
	must(t, os.WriteFile(filepath.Join(dir, "history", "notes.html"), nil, 0o600))
	for _, night := range []struct {
		why, at, input string
		code           int
	}{
		{"bob is new against the old CronJob's snapshot", "2031-03-01 03:00:00", two, 1},
		{"a retry finds him new again", "2031-03-01 03:05:00", two, 1},
		{"the next night does not", "2031-03-02 03:00:00", two, 0},
		{"the input cannot be read", "2031-03-03 03:00:00", filepath.Join(dir, "absent"), 2},
		{"ann's file is broken", "2031-03-04 03:00:00", broken, 3},
		{"ann is not new once it is mended, however old the baseline", "2031-05-01 03:00:00", two, 0},
	} {
		now, err := time.Parse(time.DateTime, night.at)
		must(t, err)
		if o := invokeIn(t, cli.Environment{Now: func() time.Time { return now }}, "nightly", dir, "-f", night.input); o.code != night.code {
			t.Fatalf("%s: exit code %d, want %d\n%s%s", night.why, o.code, night.code, o.out, o.err)
		}
	}
	entries, err := os.ReadDir(filepath.Join(dir, "history"))
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	const last = "2031-05-01T03-00-00Z_2031-05-01"
	want := "2031-03-02T03-00-00Z_2031-03-02.snapshot " + last + ".html " + last + ".json " + last + ".snapshot notes.html"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the history holds %s, want %s", got, want)
	}
}

func TestPrometheusParsesTheMetrics(t *testing.T) {
	owner := "a\"b\\c\nd"
	namespace := fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: %q}}}", owner)
	dir := saveAll(t, synth.Grant("shop", "exec", synth.Rule("create", "", "pods"), synth.User("ann"), synth.User("bob")))
	text := succeed(t, "-f", dir, "-f", save(t, "namespace.yaml", namespace), "--config", save(t, "settings.yaml", "owners: {label: team}"), "-o", "prometheus")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	must(t, err)
	findings := families["secret_audit_findings"].GetMetric()
	if len(findings) != 1 || findings[0].GetGauge().GetValue() != 2 || findings[0].GetLabel()[0].GetValue() != `a"b\c\nd` {
		t.Errorf("want two findings of one owner, with its line break shown as text:\n%s", text)
	}
	alerts, err := os.ReadFile("../../examples/prometheus/alerts.yaml")
	must(t, err)
	must(t, yaml.Unmarshal(alerts, &struct{}{}))
	for _, name := range regexp.MustCompile(`secret_audit_\w+`).FindAllString(string(alerts), -1) {
		if families[name] == nil {
			t.Errorf("the sample alerts use %s, which is not written", name)
		}
	}
}
