package source

import (
	"cmp"
	"crypto/sha256"

	"secret-audit/internal/api/ident"
)

// Gap is a part of the input that was forbidden, unparsable or unrendered.
// No field quotes the input's content, other than names that redact lets through.
type Gap struct {
	// What names the part, without a line number, so that it is the same after an edit nearby.
	What string `json:"what"`
	// Name is What without the version or commit in it, and is set only where that differs.
	Name string `json:"name,omitempty"`
	// Reason is the kind of gap, for programs. Why says it to people.
	Reason   Reason         `json:"reason,omitempty"`
	Why      string         `json:"why"`
	Hint     string         `json:"hint,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	// Kind and Namespace are set when a list of a live cluster failed. An empty Namespace means all.
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// ListedIn names the namespaces in which the kind could be listed all the same.
	ListedIn []string `json:"listedIn,omitempty"`

	// Inputs holds a digest of all that decides what the unseen part deploys, with images' tags and digests left
	// out; one for each time that it is deployed. A gate compares them. They may cover a credential, so they are never written.
	Inputs []Digest `json:"-"`
}

// Digest stands for some content, in memory only.
type Digest [sha256.Size]byte

// Identity is the name that stays when the gap's version changes.
func (g *Gap) Identity() string { return cmp.Or(g.Name, g.What) }

// Reason is the kind of a gap.
type Reason string

// The reasons.
const (
	// Forbidden is a list that the API server refused.
	Forbidden Reason = "forbidden"
	// Unlisted is a list that failed in another way, or that is encrypted in a backup.
	Unlisted Reason = "unlisted"
	// Unrendered is something that would deploy objects which were not seen, of any kind.
	Unrendered Reason = "unrendered"
	// Unparsable is a broken file that shows no sign of an object, or a broken part of an object that was read.
	Unparsable Reason = "unparsable"
	// Unexported is a part of a cloud's grants that the other exports show to exist.
	Unexported Reason = "unexported"
	// UnknownRole is a role that a change or a cloud binds, and that the input does not hold.
	UnknownRole Reason = "unknown-role"
	// Unread is a cluster of a fleet that failed or is missing, or its baseline.
	Unread Reason = "unread"
	// Stale is a cluster of a fleet whose snapshot is old.
	Stale Reason = "stale"
)
