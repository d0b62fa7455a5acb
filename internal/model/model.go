// Package model holds one cluster without its values. It is what a snapshot saves, and all that the audit judges.
package model

import (
	"slices"
	"time"

	"secret-audit/internal/api"
	"secret-audit/internal/model/inventory"
)

// Model is all that is kept of what was read. It holds no value, and is what a snapshot saves.
type Model struct {
	// Source names it: a kubeconfig context, or paths.
	Source    string               `json:"source,omitempty"`
	Inventory *inventory.Inventory `json:"inventory"`
	// Findings are those of the content rules, before any settings apply.
	Findings []*Finding `json:"findings,omitempty"`
	Gaps     []api.Gap  `json:"gaps,omitempty"`
	Notes    []string   `json:"notes,omitempty"`
	// Time is when its snapshot was taken. It is zero for what was just read.
	Time time.Time `json:"-"`
	// HasValues is set when Helm values were searched. They are no objects, and a repository may hold nothing else.
	HasValues bool `json:"-"`
	// Compared is set when Secrets' values were at hand to look for copies.
	Compared bool `json:"compared,omitzero"`
	// Encryption is the provider that writes Secrets to etcd, or empty where nothing shows the control plane.
	Encryption string `json:"encryption,omitempty"`
	// Settings are those of the run that saved its snapshot. They are nil for what was just read, and before version 3.
	Settings *Settings `json:"settings,omitzero"`
}

// Settings is what a snapshot keeps of the settings, so that a later run can tell how they have changed.
type Settings struct {
	Entries []api.SettingsEntry `json:"entries,omitempty"`
	// Reported is set when the run made a report by them, as nightly and fleet do.
	Reported bool `json:"reported,omitzero"`
}

// UnknownProvider is the Encryption of a server whose encryption configuration is not in the input.
const UnknownProvider = "unknown"

// AllNotes are the notes on the input, and on the export of its cloud's grants.
func (m *Model) AllNotes() []api.Note {
	if cloud := m.Inventory.Cloud; cloud != nil {
		return api.Remarks(slices.Concat(m.Notes, cloud.Notes))
	}
	return api.Remarks(m.Notes)
}
