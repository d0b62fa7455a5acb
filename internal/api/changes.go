package api

import "secret-audit/internal/api/ident"

// MemberChange says who has joined a group with access since the baseline, and who has left it.
type MemberChange struct {
	// Group is a user where cloud principals sign in under that name.
	Group  ident.Subject `json:"group"`
	Joined []string      `json:"joined,omitempty"`
	Left   []string      `json:"left,omitempty"`
	// Target names the cluster, where the report has several.
	Target string `json:"target,omitempty"`
}

// SettingsEntry is one entry of the settings, as a snapshot keeps it.
type SettingsEntry struct {
	// Section is the key of the settings under which it stands, such as exceptions.
	Section string `json:"section"`
	// Entry is its keys and values on one line, without its reason.
	Entry string `json:"entry"`
}

// SettingsChange is an entry that the settings have gained or lost since the baseline. One that was edited is both.
type SettingsChange struct {
	// Change is "added" or "removed".
	Change        string `json:"change"`
	SettingsEntry `json:",embed"`
	// Reason is that of an added exception or entry of expected.
	Reason string `json:"reason,omitempty"`
}

// What a change does to an entry of the settings, or to a key of a gap's inputs.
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
