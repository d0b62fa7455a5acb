package report

import (
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// reading is a finding whose subject has a right in one namespace, or in the cluster, and reaches the Secrets of another.
func reading(subject ident.Subject, from, to string) *api.Finding {
	return &api.Finding{
		Rule: "some-rule", Severity: api.High, Status: api.New, Subject: subject, Cause: subject.String(),
		Secrets: ident.Scope{Namespace: to, Name: ident.Any}, Path: []api.Step{{Right: api.Right{Namespace: from}}},
	}
}

func stockFinding() *api.Finding {
	f := reading(ident.Account("ops", "operator"), "", ident.Any)
	f.Addon = "operator"
	return f
}

func TestTheSurprisingLeads(t *testing.T) {
	mild := reading(ident.Anonymous, "a", "a")
	mild.Severity = api.Low
	want := []*api.Finding{
		reading(ident.Authenticated, "a", "a"),
		reading(ident.User("ann"), "a", "a"),
		reading(ident.Group("crossing"), "a", "b"),
		reading(ident.Account("a", "crossing"), "b", "b"),
		reading(ident.Group("staying"), "a", "a"),
		reading(ident.Account("a", "staying"), "a", "a"),
		{Rule: "another-rule", Severity: api.High, Status: api.New},
		stockFinding(),
		mild,
	}
	report := &api.Report{Findings: slices.Clone(want)}
	slices.Reverse(report.Findings)
	got := inOrder(report, api.New)
	if len(got) != len(want) {
		t.Fatalf("got %d findings, want %d", len(got), len(want))
	}
	for i, f := range got {
		if f.Subject != want[i].Subject {
			t.Errorf("place %d: got %s, want %s", i, f.Subject, want[i].Subject)
		}
	}
}

func TestWhatIsNewToAComparisonIsNotFolded(t *testing.T) {
	for name, c := range map[string]struct {
		report api.Report
		folded bool
	}{
		"a scan":                 {api.Report{Command: "scan"}, true},
		"a scan with a baseline": {api.Report{Command: "scan", Base: "yesterday"}, false},
		"a gate":                 {api.Report{Command: "gate"}, false},
	} {
		c.report.Findings = []*api.Finding{stockFinding()}
		if sections := outline(&c.report, api.New, true); len(sections) != 1 || sections[0].folded != c.folded {
			t.Errorf("%s: got %+v", name, sections)
		}
	}
}

func TestAddonsTextStaysText(t *testing.T) {
	const markup = "<img src=x>[a](b)\x1b[31m"
	report := &api.Report{Findings: []*api.Finding{stockFinding()}, AccessMap: &api.AccessMap{}}
	report.Addons = []api.Addon{{Name: "operator", Title: markup, Narrow: markup}}
	list := &api.AccessList{Header: report.Header, Access: []api.Access{{Addon: "operator"}}}
	for _, name := range []string{"a", "b", "c"} {
		f := reading(ident.User(name+markup), "a", "b")
		f.Cause = "open"
		f.Path[0].Setting = markup
		f.Path[0].Through = &api.Through{Title: markup, Cause: "open"}
		report.Findings = append(report.Findings, f)
		list.Access = append(list.Access, api.Access{Subject: f.Subject, Path: f.Path})
	}
	for format, forbidden := range map[string]string{"table": "\x1b", "markdown": "<img", "html": "<img"} {
		for _, doc := range []api.Document{report, list} {
			if !slices.Contains(Formats(doc), format) {
				continue
			}
			if out := written(t, format, doc, Options{}); strings.Contains(out, forbidden) || !strings.Contains(out, "img src") {
				t.Errorf("%s passes on markup, or loses the text:\n%s", format, out)
			}
		}
	}
}
