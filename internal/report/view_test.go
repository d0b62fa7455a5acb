package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// randomName is at most 100 characters long, and may have spaces and wide characters. Its number makes it unique.
func randomName(random *rand.Rand, number int) string {
	parts := []string{"a", "team-", "oidc:", "ops.", "Domain Admins", "運用", "x"}
	name := fmt.Sprintf("n%d", number)
	for size := random.IntN(1 + random.IntN(90)); len(name) < size; {
		name += parts[random.IntN(len(parts))]
	}
	return name + "z"
}

// randomDocuments have one finding, entry and change for each of some names.
func randomDocuments(random *rand.Rand) (docs []api.Document, names []string) {
	report, list, plan := &api.Report{}, &api.AccessList{Secrets: ident.Everything}, &api.Plan{Exposure: 1}
	for i := range 1 + random.IntN(6) {
		subject := ident.Group(randomName(random, 2*i))
		binding := ident.Object{Kind: "RoleBinding", Name: randomName(random, 2*i+1)}
		names = append(names, subject.String(), binding.Name)
		step := api.Step{Actor: subject, Text: "binds " + binding.String() + " to itself → gets Secrets in any namespace"}
		step.Verb = "bind"
		step.Binding = binding
		path := []api.Step{step}
		report.Findings = append(report.Findings, &api.Finding{
			Rule: "some-rule", Severity: api.High, Status: api.New, Subject: subject, Object: binding, Path: path,
			Message: subject.String() + " can read them.", Fix: "Run `kubectl secret-audit fix` now.",
		})
		list.Access = append(list.Access, api.Access{Subject: subject, Secrets: ident.Everything, Level: api.Indirect, Path: path})
		plan.Changes = append(plan.Changes, api.Change{Object: binding, Text: "remove " + subject.String(), Affects: []ident.Subject{subject}})
	}
	return []api.Document{report, list, plan}, names
}

func written(t *testing.T, format string, doc api.Document, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, doc, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNoNameIsBroken(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // A test's input.
		docs, names := randomDocuments(random)
		for _, doc := range docs {
			for _, format := range []string{"table", "wide"} {
				unbounded := written(t, format, doc, Options{})
				for _, width := range []int{80, 120, 40 + random.IntN(160)} {
					out := written(t, format, doc, Options{Width: width})
					for _, name := range names {
						if got, want := strings.Count(out, name), strings.Count(unbounded, name); got != want || got == 0 {
							t.Fatalf("seed %d, width %d: %q is whole %d times of %d:\n%s", seed, width, name, got, want, out)
						}
					}
					if line := tooWide(out, width, names); line != "" {
						t.Fatalf("seed %d, width %d: this line could be shorter:\n%s", seed, width, line)
					}
				}
			}
		}
	}
}

// tooWide finds a line that runs over, and holds more than one name with its bullet.
func tooWide(out string, width int, names []string) string {
	for line := range strings.SplitSeq(out, "\n") {
		rest := strings.Trim(line, " -:.,")
		if twwidth.Width(line) > width && !slices.Contains(names, rest) {
			return line
		}
	}
	return ""
}

func TestOneLongNameLeavesTheOtherRowsInColumns(t *testing.T) {
	list := &api.AccessList{Secrets: ident.Scope{Namespace: "prod", Name: "db"}}
	for _, name := range []string{"ann", strings.Repeat("b", 50), "cy"} {
		list.Access = append(list.Access, api.Access{Subject: ident.User(name), Level: api.Direct, Path: []api.Step{{Text: "gets Secrets in prod"}}})
	}
	want := `SUBJECT   LEVEL   HOW
user:ann  direct  gets Secrets in prod
user:` + strings.Repeat("b", 50) + `
    level: direct
    how: gets Secrets in prod
user:cy   direct  gets Secrets in prod
`
	if got := written(t, "table", list, Options{Width: 80}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEveryViewShowsGapsAndNotes(t *testing.T) {
	for _, doc := range []api.Document{
		&api.Report{AccessMap: &api.AccessMap{}}, &api.AccessList{}, &api.Explanation{}, &api.Review{}, &api.Impact{},
		&api.Activity{}, &api.Plan{}, &api.Draft{}, &api.Verification{}, &api.Catalogue{},
	} {
		doc.Head().Gaps = []api.Gap{{What: "the attic", Why: "it is locked"}}
		doc.Head().Notes = api.Remarks([]string{"Mind the step."})
		for _, format := range []string{"table", "wide", "markdown", "html"} {
			if !slices.Contains(Formats(doc), format) {
				continue
			}
			if out := written(t, format, doc, Options{}); !strings.Contains(out, "the attic: it is locked") || !strings.Contains(out, "Mind the step") {
				t.Errorf("%T as %s lacks its gap or its note:\n%.2000s", doc, format, out)
			}
		}
	}
}

func TestOnlyAScreenFoldsAWorkList(t *testing.T) {
	const tasks = 2000 // More than a comment holds.
	impact := &api.Impact{Revoke: slices.Repeat([]api.Task{{Text: "Take away one more of the many bindings."}}, tasks)}
	for _, c := range []struct {
		format  string
		options Options
		want    int
	}{
		{"table", Options{}, 12},
		{"table", Options{All: true}, tasks},
		{"wide", Options{}, tasks},
		{"markdown", Options{}, tasks},
	} {
		if got := strings.Count(written(t, c.format, impact, c.options), "Take away"); got != c.want {
			t.Errorf("%s with %+v has %d tasks, want %d", c.format, c.options, got, c.want)
		}
	}
}
