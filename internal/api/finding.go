package api

import "secret-audit/internal/api/ident"

// Status places a finding against a base or baseline, and against the exceptions.
type Status string

// The statuses. With nothing to compare against, every finding is New.
const (
	New      Status = "new"
	Existing Status = "existing"
	Resolved Status = "resolved"
	Excepted Status = "excepted"
	// Changed is only for a gap, which the base has too and whose inputs the change touches.
	Changed Status = "changed"
)

// Finding is one thing to put right. No field holds a value or a part of one.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Status   Status   `json:"status"`
	// Object is what to change: for an access finding, the binding.
	Object   ident.Object   `json:"object"`
	Field    string         `json:"field,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	// Message says what is wrong and why it matters.
	Message string `json:"message"`
	// Fix says what to do. Commands in it stand between backticks.
	Fix         string `json:"fix"`
	Fingerprint string `json:"fingerprint"`

	// Subject, Secrets, Level and Path are set on access findings. Path is one chain, and ends at Secrets.
	Subject ident.Subject `json:"subject,omitzero"`
	Secrets ident.Scope   `json:"secrets,omitzero"`
	Level   Level         `json:"level,omitempty"`
	Path    []Step        `json:"path,omitempty"`

	// Cause is shared by the findings that one edit would clear.
	Cause string `json:"cause,omitempty"`
	// Addon is set when the subject is an add-on's own account, or a platform's own identity, at its stock reach.
	Addon string `json:"addon,omitempty"`

	// Owner is that of the finding's namespace, where the settings say how owners are marked.
	Owner string `json:"owner,omitempty"`

	// CopyOf lists the Secrets whose values stand in the field.
	CopyOf []ident.Scope `json:"copyOf,omitempty"`
	// ExposedTo is set on a finding in a ConfigMap or a custom resource.
	ExposedTo *Audience `json:"exposedTo,omitempty"`
	// Exception is the entry of the settings that matches, even an expired one.
	Exception *Exception `json:"exception,omitempty"`
	// Target names the entry of the settings' targets that the finding belongs to.
	Target string `json:"target,omitempty"`
	// Cluster is set, and Target with it, in a fleet, and where a repository's deployers tell its clusters apart.
	Cluster string `json:"cluster,omitempty"`

	// Key tells apart findings of one rule on the same object and field. It goes into the fingerprint.
	Key string `json:"-"`
	// Widened marks an access finding as new although its subject had it before.
	Widened bool `json:"-"`
	// Inexact marks a finding from a snapshot of version 1, which spelt fields by other rules than today's.
	Inexact bool `json:"-"`
	// Marks stand, in memory only, for the values that it rests on.
	Marks     []uint64  `json:"-"`
	Ranking   Ranking   `json:"-"`
	Narrowing Narrowing `json:"-"`
}

// Narrowing says what the exceptions that have secrets make of an access finding.
type Narrowing struct {
	// By holds the Index of each that accepts some of its Secrets.
	By []int
	// Whole is set when they accept all. Otherwise the finding tells of the rest alone.
	Whole bool
	// Secrets are what one more would have to name, where those are few.
	Secrets []string
}

// Ranking places a finding among those of its subject that compete, of which only the worst is shown.
type Ranking struct {
	// Place is 1 for the worst, and 0 for a finding that does not compete.
	Place int
	// Covered is set when the worse ones are about all of its Secrets.
	Covered bool
	Dropped bool
	// Beneath is set in a gate. It accepts the subject's milder findings, which would fail it once this one is excepted.
	Beneath []Exception
}

// Audience is who can read an object but none of its namespace's Secrets.
type Audience struct {
	Count int `json:"count"`
	// Subjects holds the first of them.
	Subjects []ident.Subject `json:"subjects"`
}

// Exception is an entry of the settings that accepts findings or a gap.
type Exception struct {
	Rule    string `json:"rule"`
	Object  string `json:"object,omitempty"`
	Field   string `json:"field,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Secrets are patterns. With them, it accepts only that part of a subject's reach.
	Secrets []string `json:"secrets,omitempty"`
	Reason  string   `json:"reason"`
	// Expires is the last day on which it holds, as YYYY-MM-DD in UTC.
	Expires  string         `json:"expires,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	State    ExceptionState `json:"state"`
	// Index is its place among the settings' exceptions.
	Index int `json:"-"`
}

// ExceptionState says what became of an exception, or of an entry of expected, in a run.
type ExceptionState string

// The states of an exception.
const (
	Applied ExceptionState = "applied"
	Expired ExceptionState = "expired"
	Unused  ExceptionState = "unused"
	// Unchecked matches nothing in a run that did not look at everything which it could match.
	Unchecked ExceptionState = "unchecked"
)

// Rule describes a rule of the catalogue.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	// Description says when the rule fires, and why that matters.
	Description string `json:"description"`
	Fix         string `json:"fix"`
	// Input names the kind of input that the rule judges.
	Input   string `json:"input"`
	Enabled bool   `json:"enabled"`
	// Location is set for a user's rule.
	Location ident.Location `json:"location,omitzero"`

	// Needs lists the fields of its input of which one must be set for it to fire.
	Needs []string `json:"-"`
	// NoAudience is set for a rule whose findings are not about who can read their object.
	NoAudience bool `json:"-"`
}
