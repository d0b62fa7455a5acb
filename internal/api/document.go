// Package api holds what the commands answer, free of values and of any
// output format. The JSON names here are a contract with users' scripts.
package api

import (
	"iter"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// APIVersion is the version of every JSON document.
const APIVersion = "secret-audit/v1"

// Document is the answer of a command: a pointer to one of the types that embed a Header.
type Document interface {
	Head() *Header
}

// Header opens every document.
type Header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Seen
	// Notes are remarks on what cannot change the answer.
	Notes []Note `json:"notes,omitempty"`
	// Source names the input: a kubeconfig context, or paths.
	Source string `json:"source,omitempty"`
	// ClusterUID is the uid of the kube-system Namespace, where the input is one cluster and shows it.
	ClusterUID string `json:"clusterUID,omitempty"`
	// Settings names the settings file that was used, if any.
	Settings string `json:"settings,omitempty"`
	// Addons describes the add-ons that findings and entries name in their field addon.
	Addons []Addon `json:"addons,omitempty"`
	// AuditLog is set with --audit-log, and says what the logs cover.
	AuditLog *LogCoverage `json:"auditLog,omitempty"`
}

// NewHeader is the header of a document of that kind.
func NewHeader(kind string, gaps []Gap) Header {
	h := Header{APIVersion: APIVersion, Kind: kind}
	h.SetGaps(gaps)
	return h
}

// Head implements Document.
func (h *Header) Head() *Header { return h }

// Verdict is what the exit code says, in a word.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Incomplete Verdict = "incomplete"
)

// Report is the answer of scan, gate and fleet. Its kind is "Report".
type Report struct {
	Header
	// Command is "scan", "gate" or "fleet".
	Command     string    `json:"command"`
	ToolVersion string    `json:"toolVersion"`
	Time        time.Time `json:"time"`
	// Namespace is set when -n narrowed the report.
	Namespace string `json:"namespace,omitempty"`
	// Base names what the input was compared with, if anything.
	Base string `json:"base,omitempty"`
	// FailOn and Verdict are set when there is a threshold.
	FailOn  Severity `json:"failOn,omitempty"`
	Verdict Verdict  `json:"verdict,omitempty"`
	// GapPolicy is set when --gaps or the settings choose one.
	GapPolicy GapPolicy `json:"gapPolicy,omitempty"`
	// Digest is set where gaps stop a gate that a reviewer can accept. It accepts them all.
	Digest string `json:"digest,omitempty"`
	// ConfigChanges lists the settings and policy files that the change edits.
	ConfigChanges []string `json:"configChanges,omitempty"`
	// ExpectedChanges lists the entries of expected among those edits.
	ExpectedChanges []ExpectedChange `json:"expectedChanges,omitempty"`
	// ConfigFromBase is set when those edits were ignored.
	ConfigFromBase bool    `json:"configFromBase,omitzero"`
	Summary        Summary `json:"summary"`
	// Findings are sorted worst first, and by rule within a severity.
	Findings []*Finding `json:"findings"`
	// Gained and Lost are nil unless the command compares.
	Gained []Access `json:"gained,omitzero"`
	Lost   []Access `json:"lost,omitzero"`
	// MemberChanges and SettingsChanges are what has changed since a baseline beside the cluster's objects.
	MemberChanges   []MemberChange   `json:"memberChanges,omitempty"`
	SettingsChanges []SettingsChange `json:"settingsChanges,omitempty"`
	// Exceptions lists those of the settings, each with what became of it.
	Exceptions []Exception `json:"exceptions,omitempty"`
	// Expected lists the entries of the settings' expected, each with what became of it.
	Expected []Expectation `json:"expected,omitempty"`
	// Clusters, People, Differences and Outliers are set by fleet, each with the worst first.
	Clusters    []ClusterSummary   `json:"clusters,omitempty"`
	People      []Person           `json:"people,omitempty"`
	Differences []AccessDifference `json:"differences,omitempty"`
	Outliers    []Outlier          `json:"outliers,omitempty"`

	// Rules is the catalogue that the run used.
	Rules []Rule `json:"-"`
	// AccessMap is set only for the HTML report.
	AccessMap *AccessMap `json:"-"`
}

// Summary counts what a report looked at and what it found.
type Summary struct {
	Objects    int `json:"objects"`
	Namespaces int `json:"namespaces"`
	Secrets    int `json:"secrets"`
	// Readers counts the subjects, built-in ones apart, that reach a Secret directly or indirectly.
	Readers int `json:"readers"`
	// ClusterWideReaders counts those of them that reach every Secret.
	ClusterWideReaders int `json:"clusterWideReaders"`
	// ConditionalReaders counts the subjects to which a conditional route opens more.
	ConditionalReaders int `json:"conditionalReaders"`
	// ExpectedReaders counts the readers that reach no more than the settings expect.
	ExpectedReaders int `json:"expectedReaders"`
	// The severities count findings that are new or existing.
	Critical int `json:"critical"`
	High     int `json:"high"`
	Medium   int `json:"medium"`
	Low      int `json:"low"`
	Info     int `json:"info"`
	// The statuses count all findings.
	New      int `json:"new"`
	Existing int `json:"existing"`
	Resolved int `json:"resolved"`
	Excepted int `json:"excepted"`
}

// AccessList is the answer of who-can and access. Its kind is "AccessList".
type AccessList struct {
	Header
	// Subject is set by access, and absent for who-can.
	Subject ident.Subject `json:"subject,omitzero"`
	// Groups is set when access answers for the caller, and holds the groups that the API server puts it in.
	Groups []string `json:"groups,omitempty"`
	// Secrets is what was asked about.
	Secrets ident.Scope `json:"secrets"`
	// Access is sorted by level, subject and Secrets.
	Access []Access `json:"access"`
	// ConditionalOmitted counts the conditional entries that --conditional would add to Access.
	ConditionalOmitted int `json:"conditionalOmitted"`
	// Conditional holds those entries for one subject, for one Secret, and where nobody but Kubernetes and add-ons is in
	// Access. In who-can it leaves out the entries of Kubernetes and add-ons.
	Conditional ConditionalAccess `json:"conditional,omitempty"`
	// Closed lists the routes that admission policies refuse to the subjects that they keep from these Secrets.
	Closed []ClosedRoute `json:"closed,omitempty"`
	// Consumers is set by who-can for one Secret.
	Consumers []Consumer `json:"consumers,omitzero"`

	// Readers is set by who-can in place of Access. It yields the same, a subject at a time, less what is folded.
	Readers func(Fold) iter.Seq[[]Access] `json:"-"`
}

// ConditionalAccess is entries of the level conditional.
type ConditionalAccess []Access

// SplitConditional parts entries that are sorted by level into the certain ones and the conditional ones.
func SplitConditional(entries []Access) (certain []Access, conditional ConditionalAccess) {
	return lists.SplitAt(entries, func(a Access) bool { return a.Level == Conditional })
}

// Fold says which entries a format only counts. Those need no chain.
type Fold struct {
	// Builtin is for Kubernetes' own identities, and Addons for add-ons' own accounts.
	Builtin, Addons bool
	// Long is for all but the first entries of a subject that has many.
	Long bool
}

// Entries yields the list's entries, wherever it has them.
func (l *AccessList) Entries(fold Fold) iter.Seq[[]Access] {
	if l.Readers != nil {
		return l.Readers(fold)
	}
	return slices.Values([][]Access{l.Access})
}

// Explanation is the answer of explain. Its kind is "Explanation".
type Explanation struct {
	Header
	Subject ident.Subject `json:"subject"`
	Secrets ident.Scope   `json:"secrets"`
	// Access has one entry for each route, strongest and shortest first.
	Access []Access `json:"access"`
	// Closed lists the routes that admission policies refuse to the subject, or to a group of its.
	Closed []ClosedRoute `json:"closed,omitempty"`
	// Cut is set when there are more routes than those listed.
	Cut bool `json:"cut"`
	// ConditionalOmitted is 0, since Access holds the conditional routes too.
	ConditionalOmitted int `json:"conditionalOmitted"`

	// FoldConditional has a table show one conditional route for each cause.
	FoldConditional bool `json:"-"`
}

// Verification is the answer of verify. Its kind is "Verification".
type Verification struct {
	Header
	// Allowed and Denied count the reviews of rights that the graph holds, and of those that it does not.
	Allowed       int            `json:"allowed"`
	Denied        int            `json:"denied"`
	Disagreements []Disagreement `json:"disagreements"`
	// LeftOut counts the rights that a cloud grants, which the server cannot be asked about.
	LeftOut int `json:"leftOut,omitzero"`
}

// Disagreement is a request on which the graph and the API server differ.
type Disagreement struct {
	Subject ident.Subject `json:"subject"`
	Right
	// Expected and Server are "allowed" or "denied".
	Expected string `json:"expected"`
	Server   string `json:"server"`
	// Reason is the server's.
	Reason string `json:"reason,omitempty"`
}

// Catalogue is the answer of rules. Its kind is "RuleList".
type Catalogue struct {
	Header
	Rules []Rule `json:"rules"`
	// Detailed asks for the whole text of each rule, not a line.
	Detailed bool `json:"-"`
}

// RuleInputs is the answer of rules input. Its kind is "RuleInputList".
type RuleInputs struct {
	Header
	Inputs []RuleInput `json:"inputs"`
}

// RuleInput is what a rule is given for one subject or object.
type RuleInput struct {
	// Schema is object, subject, workload, secret, binding, role or usage.
	Schema string `json:"schema"`
	Name   string `json:"name"`
	// Input follows the schema of that name in policies/schemas.
	Input jsontext.Value `json:"input"`
}

// Version is the answer of version. Its kind is "Version".
type Version struct {
	Header
	Version   string `json:"version"`
	GoVersion string `json:"goVersion"`
	Platform  string `json:"platform"`
}

// Saved is the answer of snapshot. Its kind is "Snapshot".
type Saved struct {
	Header
	File    string `json:"file"`
	Objects int    `json:"objects"`
}

// TestRun is the answer of rules test. Its kind is "TestRun".
type TestRun struct {
	Header
	Tests []Test `json:"tests"`
}

// Test is the outcome of one Rego test.
type Test struct {
	Name     string         `json:"name"`
	Location ident.Location `json:"location"`
	// Printed holds the lines that it wrote with print.
	Printed []string `json:"printed,omitempty"`
	// Failure is absent for a test that passed.
	Failure string `json:"failure,omitempty"`
}
