package api

import "time"

// Review is the answer of review. Its kind is "Review".
type Review struct {
	Header
	ToolVersion string    `json:"toolVersion"`
	Time        time.Time `json:"time"`
	// Selector, Namespace and Owner are set when -l, -n and --owner chose the namespaces.
	Selector  string `json:"selector,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Owner     string `json:"owner,omitempty"`
	// Namespaces lists those under review, by name.
	Namespaces []ReviewedNamespace `json:"namespaces"`
	// Access has what who-can gives for any of them, and an entry for every namespace only once.
	// Such an entry is expected if it is so in each namespace under review.
	Access []Access `json:"access"`
	// ConditionalReaders counts the subjects for which --conditional would add entries.
	ConditionalReaders int `json:"conditionalReaders"`
	// Base names the baseline. Gained and Lost are absent without one.
	Base   string   `json:"base,omitempty"`
	Gained []Access `json:"gained,omitzero"`
	Lost   []Access `json:"lost,omitzero"`
	// MemberChanges lists the groups under review whose members are known on both sides, and differ.
	MemberChanges []MemberChange `json:"memberChanges,omitempty"`
	// SettingsChanges lists how the settings differ from those that the baseline was saved with.
	SettingsChanges []SettingsChange `json:"settingsChanges,omitempty"`
}

// ReviewedNamespace is a namespace under review.
type ReviewedNamespace struct {
	Name string `json:"name"`
	// Owner is absent where the settings' owners give it none.
	Owner string `json:"owner,omitempty"`
}
