package api

import "secret-audit/internal/api/ident"

// Expectation is an entry of the settings' expected: access that is meant.
type Expectation struct {
	// Subjects are patterns, in which {owner} and {namespace} stand for those of each namespace.
	Subjects []string `json:"subjects,omitempty"`
	// Secrets are patterns of the form NAMESPACE/NAME. None stands for all.
	Secrets []string `json:"secrets,omitempty"`
	// Namespaces is a label selector. An empty one takes all.
	Namespaces string `json:"namespaces,omitempty"`
	// Addon stands for that add-on's own accounts at their stock reach, and Namespace says where it runs.
	Addon     string `json:"addon,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Reason    string `json:"reason"`
	// Expires is the last day on which it holds, as YYYY-MM-DD in UTC.
	Expires  string         `json:"expires,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	State    ExceptionState `json:"state,omitempty"`
}

// What a change does to an entry.
const (
	Added   = "added"
	Removed = "removed"
)

// ExpectedChange is an entry of expected that a change adds or removes. One that it edits is both.
type ExpectedChange struct {
	// Change is "added" or "removed".
	Change      string `json:"change"`
	Expectation `json:",embed"`
}
