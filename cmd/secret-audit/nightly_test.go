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

	"secret-audit/internal/command"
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
		if o := invokeIn(t, command.Environment{Now: func() time.Time { return now }}, "nightly", dir, "-f", night.input); o.code != night.code {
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

// testdata/nightly-v1 is a folder of version 1, as commit a7c3234 wrote it on 2026-12-25. Never write it again.
func TestNightlyGoesOnInAFolderOfVersion1(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/nightly-v1")))
	t.Chdir(dir)
	nextNight := command.Environment{Now: func() time.Time { return time.Date(2026, time.December, 26, 3, 0, 0, 0, time.UTC) }}
	if o := invokeIn(t, nextNight, "fleet", "reports"); o.code != 0 || !strings.Contains(o.out, "user:ann") {
		t.Errorf("fleet: exit code %d, want 0 and the folder's finding\n%s%s", o.code, o.out, o.err)
	}
	if o := invokeIn(t, nextNight, "nightly", "reports", "-f", "cluster.yaml"); o.code != 0 || !strings.Contains(o.out, "1 existing") {
		t.Errorf("nightly: exit code %d, want 0 and an existing finding\n%s%s", o.code, o.out, o.err)
	}
	if files := matching(t, "reports/history/*"); len(files) != 6 {
		t.Errorf("the history holds %v, want three files of each night", files)
	}
}

func TestNightlyOutlivesAPassingFault(t *testing.T) {
	cluster := func(uid string, readers ...string) string {
		system := fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: kube-system, uid: %s}}", uid)
		var objects [][]synth.Object
		for _, name := range readers {
			objects = append(objects, synth.Grant("", name, synth.Rule("get", "", "secrets"), synth.User(name)))
		}
		dir := saveAll(t, objects...)
		must(t, os.WriteFile(filepath.Join(dir, "system.yaml"), []byte(system), 0o600))
		return dir
	}
	// A build environment's fixed time must not date the files.
	t.Setenv("SOURCE_DATE_EPOCH", "315532800")
	dir := t.TempDir()
	inHistory := func(pattern string) []string { return matching(t, filepath.Join(dir, "history", pattern)) }
	damage := func(names ...string) func() {
		return func() {
			for _, name := range names {
				must(t, os.WriteFile(matching(t, filepath.Join(dir, name))[0], make([]byte, 100), 0o600))
			}
		}
	}
	for _, night := range []struct {
		why    string
		day    int
		before func()
		input  string
		code   int
	}{
		{why: "all is new at first", day: 1, input: cluster("prod", "ann"), code: 1},
		{why: "an intruder is found", day: 2, input: cluster("prod", "ann", "intruder"), code: 1},
		{why: "a run in the same second shows him gone", day: 2, input: cluster("prod", "ann"), code: 0},
		{why: "nothing happens", day: 3, input: cluster("prod", "ann"), code: 0},
		{why: "an older baseline stands in for a damaged one", day: 4, input: cluster("prod", "ann"), code: 3,
			before: damage("history/*03-03.snapshot", "report.html", "last.snapshot")},
		{why: "the next night is well", day: 5, input: cluster("prod", "ann"), code: 0},
		{why: "a report cannot be written", day: 6, input: cluster("prod", "ann", "bob"), code: 2,
			before: func() { must(t, os.Chmod(filepath.Join(dir, "metrics.prom"), 0o400)) }},
		{why: "so bob is still new", day: 7, input: cluster("prod", "ann", "bob"), code: 1,
			before: func() { must(t, os.Chmod(filepath.Join(dir, "metrics.prom"), 0o600)) }},
		{why: "all is new in a rebuilt cluster", day: 8, input: cluster("rebuilt", "ann"), code: 1},
		{why: "which has its own baseline from then on", day: 9, input: cluster("rebuilt", "ann"), code: 0},
	} {
		if night.before != nil {
			night.before()
		}
		now := func() time.Time { return time.Date(2031, time.March, night.day, 3, 0, 0, 0, time.UTC) }
		if o := invokeIn(t, command.Environment{Now: now}, "nightly", dir, "-f", night.input); o.code != night.code || o.out == "" {
			t.Fatalf("%s: exit code %d, want %d and a report\n%s%s", night.why, o.code, night.code, o.out, o.err)
		}
	}
	if attempts := inHistory("*_2031-03-02.json"); len(attempts) != 2 {
		t.Errorf("the history has %d reports of the second night, want both", len(attempts))
	}

	// Old files go even on a night that cannot write, or a full volume would stay full.
	must(t, os.Chmod(filepath.Join(dir, "report.html"), 0o400))
	later := func() time.Time { return time.Date(2031, time.June, 1, 3, 0, 0, 0, time.UTC) }
	invokeIn(t, command.Environment{Now: later}, "nightly", dir, "-f", cluster("rebuilt", "ann"))
	if old := inHistory("2031-03-*"); len(old) != 1 || !strings.HasSuffix(old[0], "03-09.snapshot") {
		t.Errorf("of the old files, %v are left, want the baseline alone", old)
	}
}

func TestPrometheusParsesTheMetrics(t *testing.T) {
	const owner = "payments"
	namespace := fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: %q}}}", owner)
	dir := saveAll(t, synth.Grant("shop", "exec", synth.Rule("create", "", "pods"), synth.User("ann"), synth.User("bob")))
	text := succeed(t, "-f", dir, "-f", save(t, "namespace.yaml", namespace), "--config", save(t, "settings.yaml", "owners: {label: team}"), "-o", "prometheus")
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	must(t, err)
	findings := families["secret_audit_findings"].GetMetric()
	if len(findings) != 1 || findings[0].GetGauge().GetValue() != 2 || findings[0].GetLabel()[0].GetValue() != owner {
		t.Errorf("want two findings of one owner:\n%s", text)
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
