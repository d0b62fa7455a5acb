package api

import "crypto/sha256"

// GapInput is all that decides what the unseen part behind a gap deploys, with images' tags and digests left out.
// It may cover a credential, so nothing of it is ever written.
type GapInput struct {
	// Digest is what a gate compares.
	Digest [sha256.Size]byte
	// Depth is that of the unseen part.
	Depth Depth
	// Texts is what a source gathered. The collector takes it away, and sets Outline in its place.
	Texts []InputText
	// Outline is costly, and so is worked out only for a gap that a change touches. It may be nil.
	Outline func() InputOutline
}

// Depth counts the Kustomizations and Applications through which a part is deployed. What no deployer takes in is judged
// as if it were deployed, though it may lie idle, as in a folder of backups. So a change that deepens a part may switch it on.
type Depth uint8

// Deeper is the depth of what a deployer at this depth deploys. It stops at two, so that a further layer is no change.
func (d Depth) Deeper() Depth { return min(d+1, 2) }

// InputText is one part of a GapInput.
type InputText struct {
	// Of names the file or object that it comes from, and may be empty.
	Of   string
	Text string
	Form InputForm
}

// String keeps the text out of anything that prints a gap.
func (InputText) String() string { return "input" }

// InputForm says how an InputText counts.
type InputForm uint8

// The forms.
const (
	// ContentInput is a file or a document. Its line endings and its images' versions do not count.
	ContentInput InputForm = iota
	// SecretInput is ContentInput that holds a Secret's values.
	SecretInput
	// ExactInput is a name or a path, of which every byte counts.
	ExactInput
	// VersionInput is ExactInput that may be shown.
	VersionInput
)

// InputOutline is a GapInput without its values.
type InputOutline struct {
	Keys map[InputKey]KeyState
	// Public is a digest of all but Secrets' values and credentials. It alone may go into a digest that is shown.
	Public [sha256.Size]byte
	// Withheld is a digest of what Public leaves out, and is zero where that is nothing.
	Withheld [sha256.Size]byte
}

// InputKey is a place in a gap's inputs. Its names are fit to be shown.
type InputKey struct {
	// Of is the file or object, unless that is the gap's own.
	Of string `json:"of,omitempty"`
	// Key is the path to a value. It is empty for a text that has no keys.
	Key string `json:"key,omitempty"`
}

// KeyState is what stands at an InputKey.
type KeyState struct {
	Digest [sha256.Size]byte
	// Version is set where the key picks the version of a chart or a source.
	Version string
	// OnRights is set where the key's name or its value is about roles, ServiceAccounts, Secrets or access to the host.
	OnRights bool
}

// InputChange is one difference between a gap's inputs in the base and in the change. It never holds a value.
type InputChange struct {
	InputKey `json:",embed"`
	// Change is added, removed or changed, or deployed where a further deployer takes in the unseen part.
	Change string `json:"change"`
	// From and To are set for a version.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// OnRights is set where the key may bear on who reads Secrets. A new version of a chart always may.
	OnRights bool `json:"onRights,omitzero"`
}

// What a change does to a key, beside Added and Removed.
const (
	KeyChanged = "changed"
	// NewlyDeployed has no key. A deployer takes in the unseen part, which may have lain idle before.
	NewlyDeployed = "deployed"
)
