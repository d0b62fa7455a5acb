package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/validation"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/report/render"
)

const toolName = "secret-audit"

// kubectl apply copies an object into an annotation, which may take 256 KiB. That is less than etcd's own limit.
const policyReportSize = 200 << 10

// policyReport is a PolicyReport or ClusterPolicyReport of wgpolicyk8s.io/v1alpha2.
type policyReport struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name      string            `json:"name"`
		Namespace string            `json:"namespace,omitempty"`
		Labels    map[string]string `json:"labels"`
	} `json:"metadata"`
	// Summary counts the results by their Result.
	Summary map[string]int `json:"summary"`
	Results []policyResult `json:"results"`
}

type policyResult struct {
	Source     string            `json:"source"`
	Policy     string            `json:"policy"`
	Rule       string            `json:"rule"`
	Category   string            `json:"category"`
	Severity   api.Severity      `json:"severity,omitempty"`
	Result     string            `json:"result"`
	Scored     bool              `json:"scored"`
	Message    string            `json:"message"`
	Timestamp  policyTime        `json:"timestamp"`
	Resources  []objectReference `json:"resources,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
}

type policyTime struct {
	Seconds int64 `json:"seconds"`
	Nanos   int   `json:"nanos"`
}

type objectReference struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// writePolicyReports writes the reports of each namespace that has findings, and always one for the cluster.
func writePolicyReports(w io.Writer, r *api.Report, _ Options) error {
	results := map[string][]policyResult{"": nil}
	base := policyResult{Source: toolName, Category: "Secrets", Timestamp: policyTime{Seconds: r.Time.Unix()}}
	for _, f := range r.Findings {
		if f.Status != api.Resolved {
			results[reportNamespace(f)] = append(results[reportNamespace(f)], findingResult(base, f))
		}
	}
	for i := range r.Gaps {
		gap := base
		gap.Policy, gap.Rule, gap.Result = api.GapRule, api.GapRule, "error"
		gap.Message = render.Clip("Not seen: " + gapText(&r.Gaps[i]))
		if r.Gaps[i].IsWaived() {
			gap.Result = "skip"
		}
		results[""] = append(results[""], gap)
	}
	separator := ""
	for _, namespace := range slices.Sorted(maps.Keys(results)) {
		parts, err := splitBySize(results[namespace])
		if err != nil {
			return err
		}
		for i, part := range parts {
			if _, err := io.WriteString(w, separator); err != nil {
				return err
			}
			if err := writeYAMLDocument(w, newPolicyReport(namespace, i, part)); err != nil {
				return err
			}
			separator = "---\n"
		}
	}
	return nil
}

// reportNamespace is empty for a finding whose namespace cannot be in the cluster that takes the reports.
func reportNamespace(f *api.Finding) string {
	if f.Cluster() != "" || len(validation.IsDNS1123Label(f.Object.Namespace)) > 0 {
		return ""
	}
	return f.Object.Namespace
}

func findingResult(r policyResult, f *api.Finding) policyResult {
	r.Policy, r.Rule, r.Severity = f.Rule, f.Rule, f.Severity
	r.Message = render.Clip(findingText(f))
	r.Resources = []objectReference{referenceTo(f.Object)}
	switch {
	case f.Status == api.Excepted:
		r.Result = "skip"
	case f.Severity.AtLeast(api.Medium):
		r.Result, r.Scored = "fail", true
	default:
		r.Result = "warn"
	}
	r.Properties = map[string]string{"status": string(f.Status), "fix": f.Fix, "field": f.Field, "owner": f.Owner, "cluster": f.Cluster(), "fingerprint": f.Fingerprint}
	r.Properties["subject"] = subjectName(f.Subject)
	maps.DeleteFunc(r.Properties, func(_, value string) bool { return value == "" })
	for key, value := range r.Properties {
		r.Properties[key] = render.Clip(value)
	}
	return r
}

// referenceTo has no apiVersion for a custom kind, whose version the audit does not keep.
func referenceTo(o ident.Object) objectReference {
	reference := objectReference{Kind: o.Kind, Namespace: o.Namespace, Name: render.Clip(o.Name)}
	for row := range kinds.Rows() {
		if o.Group == "" && row.Kind == o.Kind && row.Builtin() {
			reference.APIVersion = cmp.Or(reference.APIVersion, joined("/", row.Group, row.Version))
		}
	}
	return reference
}

// splitBySize gives one part, which is empty, for no results.
func splitBySize(results []policyResult) ([][]policyResult, error) {
	parts, size := [][]policyResult{nil}, 0
	for _, r := range results {
		// kubectl writes < and > as six characters each, and so must this measure.
		text, err := json.Marshal(r, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, err
		}
		if size += len(text) + len(","); size > policyReportSize {
			parts, size = append(parts, nil), len(text)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], r)
	}
	return parts, nil
}

func newPolicyReport(namespace string, index int, results []policyResult) *policyReport {
	report := &policyReport{APIVersion: "wgpolicyk8s.io/v1alpha2", Kind: "PolicyReport", Results: results}
	if namespace == "" {
		report.Kind = "ClusterPolicyReport"
	}
	report.Metadata.Name = toolName + "-" + strconv.Itoa(index+1)
	report.Metadata.Namespace = namespace
	report.Metadata.Labels = map[string]string{"app.kubernetes.io/managed-by": toolName}
	report.Summary = map[string]int{"pass": 0, "fail": 0, "warn": 0, "error": 0, "skip": 0}
	for i := range results {
		report.Summary[results[i].Result]++
	}
	return report
}
