package report

import (
	"crypto/sha256"
	"fmt"
	"io"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// gitlabIssue is an item of a Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	Check       string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[api.Severity]string{
	api.Critical: "blocker", api.High: "critical", api.Medium: "major", api.Low: "minor", api.Info: "info",
}

// writeGitLab lists existing findings too: GitLab compares with the target branch's report, and would call a missing one fixed.
func writeGitLab(w io.Writer, r *api.Report, options Options) error {
	var issues []gitlabIssue
	add := func(issue gitlabIssue, at ident.Location, o ident.Object) {
		issue.Description = Printable(issue.Description)
		issue.Location.Path, issue.Location.Lines.Begin = pathOf(at, o, options)
		issues = append(issues, issue)
	}
	for _, f := range r.Findings {
		if f.Open() {
			add(gitlabIssue{Description: findingText(f), Check: f.Rule, Fingerprint: f.Fingerprint, Severity: gitlabSeverities[f.Severity]}, f.Location, f.Object)
		}
	}
	for i := range r.Gaps {
		if g := &r.Gaps[i]; r.Counts(g) {
			sum := sha256.Sum256([]byte(g.What + "\x00" + g.Why + "\x00" + g.Location.String() + g.Cluster))
			add(gitlabIssue{Description: "Not seen: " + gapText(g), Check: api.GapRule, Fingerprint: fmt.Sprintf("%x", sum[:16]), Severity: "major"}, g.Location, ident.Object{})
		}
	}
	return marshal(w, issues)
}
