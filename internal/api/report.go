package api

import "time"

// Report is the answer of scan, gate and fleet. Its kind is "Report".
type Report struct {
	Header
	// Command is "scan", "gate" or "fleet".
	Command     string `json:"command"`
	ToolVersion string `json:"toolVersion"`
	// Time is when the report was made, or what SOURCE_DATE_EPOCH says.
	Time time.Time `json:"time"`
	// Namespace is set when -n narrowed the report.
	Namespace string `json:"namespace,omitempty"`
	// Base names what the input was compared with, if anything.
	Base string `json:"base,omitempty"`
	// FailOn is the threshold, if there is one, and Verdict is then pass, fail or incomplete.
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
	// Gained and Lost are the changes of access, and are absent unless the command compares.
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

// IsGate reports whether the report is a gate's.
func (r *Report) IsGate() bool { return r.Command == "gate" }

// IsFleet reports whether the report joins those of several clusters.
func (r *Report) IsFleet() bool { return r.Command == "fleet" }

// Summary counts what a report looked at and what it found.
type Summary struct {
	// Objects, Namespaces and Secrets count what was read.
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
	// Critical, High, Medium, Low and Info count the findings that are new or existing.
	Critical int `json:"critical"`
	High     int `json:"high"`
	Medium   int `json:"medium"`
	Low      int `json:"low"`
	Info     int `json:"info"`
	// New, Existing, Resolved and Excepted count all findings by their status.
	New      int `json:"new"`
	Existing int `json:"existing"`
	Resolved int `json:"resolved"`
	Excepted int `json:"excepted"`
}

// AddInput adds what another report looked at. Conclude counts the findings.
func (s *Summary) AddInput(t *Summary) {
	s.Objects += t.Objects
	s.Namespaces += t.Namespaces
	s.Secrets += t.Secrets
	s.Readers += t.Readers
	s.ClusterWideReaders += t.ClusterWideReaders
	s.ConditionalReaders += t.ConditionalReaders
	s.ExpectedReaders += t.ExpectedReaders
}
