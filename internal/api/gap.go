package api

import (
	"cmp"

	"secret-audit/internal/api/ident"
)

// Gap is a part of the input that was not seen, and that could change an answer.
// No field quotes the input's content, other than names that redact lets through.
type Gap struct {
	// What names the part, without a line number, so that it is the same after an edit nearby.
	What string `json:"what"`
	// Name is What without the version or commit in it, and is set only where that differs.
	Name string `json:"name,omitempty"`
	// Reason is the kind of gap, for programs. Why says it to people.
	Reason GapReason `json:"reason,omitempty"`
	Why    string    `json:"why"`
	// Hint says how to close the gap.
	Hint     string         `json:"hint,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	// Tolerated is set on a gap that many sound setups have for good, such as a kind that the user skips.
	// It makes an answer incomplete, but never changes an exit code or holds a baseline back.
	Tolerated bool `json:"tolerated,omitzero"`
	// Group, Kind and Namespace are set when a kind was not listed. Group is empty for a built-in kind,
	// and "*" stands for every custom group or kind. An empty Namespace means all.
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// ListedIn names the namespaces in which the kind could be listed all the same.
	ListedIn []string `json:"listedIn,omitempty"`
	// Cluster is set in a fleet.
	Cluster string `json:"cluster,omitempty"`
	// Status is new, changed, existing or excepted. It is set by gate, against a baseline, and where an Exception matches.
	Status    Status     `json:"status,omitempty"`
	Exception *Exception `json:"exception,omitempty"`

	// Changes says what a gated change did to the gap's inputs.
	Changes []InputChange `json:"changes,omitempty"`
	// Digest stands for this state of a new or changed gap, and is what --accept takes. It holds nothing of a credential.
	Digest string `json:"digest,omitempty"`
	// Accepted is set where --accept has the digest. The gap then does not count.
	Accepted bool `json:"accepted,omitzero"`

	// Inputs has one entry for each time that the unseen part is deployed.
	Inputs []GapInput `json:"-"`
	// Spares holds the topics that the gap is known not to bear on.
	Spares Topic `json:"-"`
}

// Identity is the name that stays when the gap's version changes.
func (g *Gap) Identity() string { return cmp.Or(g.Name, g.What) }

// GapReason is the kind of a gap.
type GapReason string

// The reasons.
const (
	// Forbidden is a list that the API server refused.
	Forbidden GapReason = "forbidden"
	// Unlisted is a list that failed in another way, or that is encrypted in a backup.
	Unlisted GapReason = "unlisted"
	// Skipped is a kind that --skip names.
	Skipped GapReason = "skipped"
	// Unrendered is something that would deploy objects which were not seen, of any kind.
	Unrendered GapReason = "unrendered"
	// Unparsable is a broken file that shows no sign of an object, or a broken part of an object that was read.
	Unparsable GapReason = "unparsable"
	// Unexported is a part of a cloud's grants, or of a list of members, that no export holds.
	Unexported GapReason = "unexported"
	// UnknownRole is a role that something binds, and that the input does not hold.
	UnknownRole GapReason = "unknown-role"
	// UnknownReach is a way to Secrets that a gated change opens, where the input does not show who takes it or to which Secrets.
	UnknownReach GapReason = "unknown-reach"
	// Unread is a cluster of a fleet that failed or is missing, or its baseline.
	Unread GapReason = "unread"
	// Stale is a cluster of a fleet whose snapshot is old, or a cached download whose source may have a newer one.
	Stale GapReason = "stale"
)

// The reasons for a gap in audit logs.
const (
	// UnreadLog is a log file that gave no event, is damaged, or has records that could not be read.
	UnreadLog GapReason = "unread-log"
	// PartialLog is an export that is paged, unfinished or limited, or a log that lacks the span or the outcomes of requests.
	PartialLog GapReason = "partial-log"
	// MixedLogs are logs of several clusters.
	MixedLogs GapReason = "mixed-logs"
	// UnloggedReads is a log that holds no read of any Secret.
	UnloggedReads GapReason = "unlogged-reads"
	// LogOverflow is a subject whose requests were counted without all their details, at a bound on memory.
	LogOverflow GapReason = "log-overflow"
)
