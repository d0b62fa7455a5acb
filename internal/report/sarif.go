package report

import (
	"cmp"
	"io"
	"net/url"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/english"
)

// These types are our own since go-sarif nests a rule's properties one level too deep
// for GitHub to find security-severity. The tests use that library's schema.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations [1]struct {
			Successful    bool          `json:"executionSuccessful"`
			Notifications []sarifNotice `json:"toolExecutionNotifications,omitempty"`
		} `json:"invocations"`
		Results []sarifResult `json:"results"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifNotice struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifRule struct {
		ID         string      `json:"id"`
		Short      sarifText   `json:"shortDescription"`
		Full       sarifText   `json:"fullDescription"`
		Help       sarifText   `json:"help"`
		Default    sarifNotice `json:"defaultConfiguration"`
		Properties struct {
			Tags  []string `json:"tags"`
			Score string   `json:"security-severity"`
		} `json:"properties"`
	}
	sarifResult struct {
		Rule         string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Baseline     string            `json:"baselineState,omitempty"`
		Flows        []sarifFlow       `json:"codeFlows,omitempty"`
	}
	sarifFlow struct {
		Threads [1]struct {
			Steps []sarifStep `json:"locations"`
		} `json:"threadFlows"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

// GitHub refuses more results than this in a run, and longer descriptions.
const (
	mostResults        = 25_000
	longestDescription = 1024
)

var sarifGrades = map[api.Severity]struct{ level, score string }{
	api.Critical: {"error", "9.5"}, api.High: {"error", "8.0"}, api.Medium: {"warning", "5.5"}, api.Low: {"note", "3.0"}, api.Info: {"note", "0.5"},
}

func writeSARIF(w io.Writer, r *api.Report, options Options) error {
	var run sarifRun
	driver, invocation := &run.Tool.Driver, &run.Invocations[0]
	driver.Name = "kubectl secret-audit"
	driver.Version = r.ToolVersion
	// GitHub drops every result of an unsuccessful run. So a gap is a warning: in SARIF, an error means that the run failed.
	invocation.Successful = true
	notify := func(level, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotice{level, sarifMessage(text)})
	}
	if line := configLine(r); line != "" {
		notify("warning", line)
	}
	for i := range r.Gaps {
		level := "note"
		if r.Counts(&r.Gaps[i]) {
			level = "warning"
		}
		notify(level, "Not seen: "+gapText(&r.Gaps[i]))
	}
	indexes, left := map[string]int{}, 0
	for _, f := range r.Findings {
		// GitHub ignores suppressions, and would open an alert for an excepted finding.
		if !f.Open() {
			continue
		}
		if len(run.Results) == mostResults {
			left++
			continue
		}
		if _, known := indexes[f.Rule]; !known {
			indexes[f.Rule] = len(driver.Rules)
			driver.Rules = append(driver.Rules, sarifRuleOf(ruleOf(r, f.Rule)))
		}
		run.Results = append(run.Results, sarifResultOf(r, f, indexes[f.Rule], options))
	}
	if left > 0 {
		notify("warning", "Left out, to stay within GitHub's limit: "+english.Count(left, "milder finding")+".")
	}
	return marshal(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

// In a message, square brackets make links.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`)

func sarifMessage(text string) sarifText { return sarifText{sarifEscapes.Replace(Printable(text))} }

func sarifRuleOf(rule api.Rule) sarifRule {
	short := func(text string) sarifText {
		runes := []rune(text)
		return sarifText{string(runes[:min(len(runes), longestDescription)])}
	}
	grade := sarifGrades[rule.Severity]
	out := sarifRule{ID: rule.ID, Short: short(rule.Title), Full: short(rule.Description), Help: sarifText{rule.Fix}, Default: sarifNotice{Level: grade.level}}
	out.Properties.Tags = []string{"security"}
	out.Properties.Score = grade.score
	return out
}

func sarifResultOf(r *api.Report, f *api.Finding, ruleIndex int, options Options) sarifResult {
	out := sarifResult{
		Rule: f.Rule, RuleIndex: ruleIndex, Level: sarifGrades[f.Severity].level, Message: sarifMessage(findingText(f) + " Fix: " + f.Fix),
		Locations: []sarifLocation{sarifLocationOf(f.Location, f.Object, options)}, Fingerprints: map[string]string{"primaryLocationLineHash": f.Fingerprint + ":1"},
	}
	if compares(r) {
		out.Baseline = map[api.Status]string{api.New: "new", api.Existing: "unchanged"}[f.Status]
	}
	var flow sarifFlow
	for i := range f.Path {
		step := &f.Path[i]
		at := sarifLocationOf(step.Location, cmp.Or(step.Binding, f.Object), options)
		at.Message = sarifMessage(step.Actor.String() + " " + step.Text)
		flow.Threads[0].Steps = append(flow.Threads[0].Steps, sarifStep{at})
		out.Flows = []sarifFlow{flow}
	}
	return out
}

func sarifLocationOf(at ident.Location, o ident.Object, options Options) sarifLocation {
	var out sarifLocation
	path, line := pathOf(at, o, options)
	// A colon in the first part would read as a scheme.
	out.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A")
	out.Physical.Region = sarifRegion{StartLine: line, StartColumn: 1, EndLine: line, EndColumn: 2}
	return out
}
