package analysis

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/rules"
	"secret-audit/internal/settings"
	"secret-audit/internal/testutil/fixture"
	"secret-audit/internal/util/lists"
)

func runWith(t *testing.T, text string) *Run {
	t.Helper()
	parsed, err := settings.Parse("settings", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return &Run{Settings: parsed, Today: "2026-06-01", Origin: Origin{Settings: "settings", Notes: []string{"On loading."}}}
}

func modelOf(t *testing.T, lines string, notes ...string) *model.Model {
	t.Helper()
	return &model.Model{Inventory: fixture.Inventory(t, lines), Notes: notes}
}

var loadEngine = sync.OnceValues(func() (*rules.Engine, error) { return rules.Load(context.Background(), rules.Options{}) })

func builtinRules(t *testing.T) *rules.Engine {
	t.Helper()
	engine, err := loadEngine()
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func TestGate(t *testing.T) {
	const exception = "exceptions: [{rule: cluster-wide-secret-access, subject: group:devs, reason: meant, expires: %s}]"
	wide := fixture.Grant("devs", "", "get", "secrets")
	for name, c := range map[string]struct {
		base, head, settings string
		status               api.Status
		verdict              api.Verdict
	}{
		"added":                {"", wide, "", api.New, api.Fail},
		"kept":                 {wide, wide, "", api.Existing, api.Pass},
		"removed":              {wide, "", "", api.Resolved, api.Pass},
		"excepted":             {"", wide, fmt.Sprintf(exception, "2026-06-01"), api.Excepted, api.Pass},
		"added, after expiry":  {"", wide, fmt.Sprintf(exception, "2026-05-31"), api.New, api.Fail},
		"kept, through expiry": {wide, wide, fmt.Sprintf(exception, "2026-05-31"), api.Existing, api.Pass},
	} {
		t.Run(name, func(t *testing.T) {
			change := []model.Comparison{{Head: modelOf(t, c.head), Base: modelOf(t, c.base)}}
			report, err := runWith(t, "rules: {new-secret-access: off}\n"+c.settings).Report(t.Context(), builtinRules(t), ReportOptions{Command: "gate", FailOn: api.High}, change)
			if err != nil || len(report.Findings) != 1 {
				t.Fatalf("want one finding: %+v, %v", report, err)
			}
			f := report.Findings[0]
			if f.Status != c.status || report.Verdict != c.verdict || (len(f.Accepting) > 0) != (c.verdict == api.Fail) {
				t.Errorf("the finding is %s, the verdict %s, and the exceptions to paste %v", f.Status, report.Verdict, f.Accepting)
			}
		})
	}
}

func TestAReportSaysWhatItCouldNotCheck(t *testing.T) {
	run := runWith(t, "exceptions: [{rule: cluster-wide-secret-access, reason: idle}, {rule: not-loaded, reason: idle}]")
	for namespace, want := range map[string]api.ExceptionState{"": api.Unused, "prod": api.Unchecked} {
		run.Namespace = namespace
		report, err := run.Report(t.Context(), builtinRules(t), ReportOptions{Command: "scan"}, []model.Comparison{{Head: modelOf(t, "")}})
		if err != nil || report.Exceptions[0].State != want || report.Exceptions[1].State != api.Unchecked {
			t.Errorf("narrowed to %q: got %+v, %v", namespace, report, err)
		}
	}
}

func TestAGateMarksTheNotesThatItsBaseHasToo(t *testing.T) {
	change := []model.Comparison{{Head: modelOf(t, "", "Old.", "New."), Base: modelOf(t, "", "Old.", "Gone.")}}
	report, err := runWith(t, "").Report(t.Context(), builtinRules(t), ReportOptions{Command: "gate"}, change)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]bool{}
	for _, note := range report.Notes {
		got[note.String()] = note.Existing
	}
	if diff := cmp.Diff(map[string]bool{"On loading.": false, "Old.": true, "New.": false}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFleet(t *testing.T) {
	fleet, err := runWith(t, "").NewFleet(builtinRules(t), ReportOptions{Command: "fleet", Time: time.Unix(1, 0)})
	if err != nil {
		t.Fatal(err)
	}
	shared := fixture.Grant("ops", "", "get", "secrets")
	for name, head := range map[string]*model.Model{
		"east": modelOf(t, shared, "On both."),
		"west": modelOf(t, shared+fixture.Grant("devs", "", "get", "secrets"), "On both.", "On one."),
	} {
		if _, err := fleet.Add(t.Context(), Member{Comparison: model.Comparison{Target: name, Head: head}}); err != nil {
			t.Fatal(err)
		}
	}
	report := fleet.Report()
	got := lists.Strings(report.Notes)
	for _, f := range report.Findings {
		got = append(got, f.Subject.String()+" in "+f.Cluster())
	}
	for _, outlier := range report.Outliers {
		got = append(got, "an outlier in "+outlier.Cluster)
	}
	want := []string{"On loading.", "On both.", "west: On one.", "group:ops in east", "group:devs in west", "group:ops in west", "an outlier in west"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
