package api

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api/ident"
)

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
	Rule string `json:"rule"`
	// Severity is critical, high, medium, low or info.
	Severity Severity `json:"severity"`
	// Status is new, existing, resolved or excepted. With nothing to compare with, no finding is existing or resolved.
	Status Status `json:"status"`
	// Object is what to change: for an access finding, the binding. Field is the place in it, such as data[PASSWORD].
	Object   ident.Object   `json:"object"`
	Field    string         `json:"field,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	// Message says what is wrong and why it matters.
	Message string `json:"message"`
	// Fix says what to do. Commands in it stand between backticks.
	Fix string `json:"fix"`
	// Fingerprint is the same for the finding in every run, even where its line has moved. No value goes into it.
	Fingerprint string `json:"fingerprint"`

	// Subject, Secrets, Level and Path are set on access findings. Path is one chain, and ends at Secrets.
	Subject ident.Subject `json:"subject,omitzero"`
	Secrets ident.Scope   `json:"secrets,omitzero"`
	Level   Level         `json:"level,omitempty"`
	Path    []Step        `json:"path,omitempty"`

	// Cause is an id that is shared by the findings which one edit would clear.
	Cause string `json:"cause,omitempty"`
	// Addon is set when the subject is an add-on's own account, or a platform's own identity, at its stock reach.
	Addon string `json:"addon,omitempty"`
	// Operator is set when the subject is no such account, and reconciles custom kinds. It is their API group.
	Operator string `json:"operator,omitempty"`

	// Owner is that of the finding's namespace, where the settings say how owners are marked.
	Owner string `json:"owner,omitempty"`

	// CopyOf lists the Secrets whose values stand in the field.
	CopyOf []ident.Scope `json:"copyOf,omitempty"`
	// FoundIn is set where the credential stands not in Object but in an Event about it, a revision of it, or the status of its pod.
	FoundIn ident.Object `json:"foundIn,omitzero"`
	// ExposedTo is set on a finding in a ConfigMap, a custom resource, a status, a storage object, an Event or a revision.
	ExposedTo *Audience `json:"exposedTo,omitempty"`
	// Exception is the entry of the settings that matches, even an expired one.
	Exception *Exception `json:"exception,omitempty"`
	// Target names the entry of the settings' targets that the finding belongs to.
	Target string `json:"target,omitempty"`
	// IsCluster is set where Target names a cluster: in a fleet, and where a repository's deployers tell its clusters apart.
	IsCluster bool `json:"-"`
	// CrossClusterID is set where a report has several clusters, and is the same for a finding in each one that has it.
	CrossClusterID uint64 `json:"-"`
	// Accepting is set on a finding that fails a gate, and holds the exceptions that would let it pass. They have no reason yet.
	Accepting []Exception `json:"-"`
}

// IsAccess reports whether the finding is about a subject's reach.
func (f *Finding) IsAccess() bool { return f.Subject != ident.Subject{} }

// Cluster is Target where that names a cluster, and otherwise empty.
func (f *Finding) Cluster() string {
	if f.IsCluster {
		return f.Target
	}
	return ""
}

// MarshalJSONTo writes a cluster's name both as target and as cluster.
func (f *Finding) MarshalJSONTo(encoder *jsontext.Encoder) error {
	type fields Finding
	return json.MarshalEncode(encoder, &struct {
		*fields
		Cluster string `json:"cluster,omitempty"`
	}{(*fields)(f), f.Cluster()})
}

// Audience is who can read an object but none of its namespace's Secrets.
type Audience struct {
	Count int `json:"count"`
	// Subjects holds the first of them.
	Subjects []ident.Subject `json:"subjects"`
}
