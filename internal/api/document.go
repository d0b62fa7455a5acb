// Package api holds what the commands answer, free of values and of any
// output format. The JSON names here are a contract with users' scripts.
package api

import "secret-audit/internal/api/ident"

// APIVersion is the version of every JSON document.
const APIVersion = "secret-audit/v1"

// Document is the answer of a command: a pointer to one of the types that embed a Header.
type Document interface {
	Head() *Header
}

// Header opens every document.
type Header struct {
	// APIVersion is secret-audit/v1.
	APIVersion string `json:"apiVersion"`
	// Kind names the sort of document.
	Kind string `json:"kind"`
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
