package api

import "secret-audit/internal/api/ident"

// Plan is the answer of fix. Its kind is "FixPlan".
type Plan struct {
	Header
	// Secrets and Subject repeat the question, where one was asked.
	Secrets ident.Scope   `json:"secrets,omitzero"`
	Subject ident.Subject `json:"subject,omitzero"`
	// Exposure counts pairs of a subject and a Secret that it reaches and is not meant to, and ExposureAfter those that all the changes leave.
	// The Secrets that a namespace may yet get count as one.
	Exposure      int `json:"exposure"`
	ExposureAfter int `json:"exposureAfter"`
	// Assumed says what was taken as meant, where the settings have no expected.
	Assumed string `json:"assumed,omitempty"`
	// Changes are in order of rank. Each is measured with those before it applied.
	Changes []Change `json:"changes"`
	// Alternatives are the next best ways to do what some of the changes do.
	Alternatives []Alternative `json:"alternatives,omitempty"`
	// Guards are admission policies that do some of the same, and leave every right as it is.
	Guards []GuardOffer `json:"guards,omitempty"`
	// Stopped is set when the search ended at one of its bounds, so that further changes may remove more.
	Stopped bool `json:"stopped,omitempty"`
	// Exact is set when no smaller set of changes exists. Method says how the search went.
	Exact  bool   `json:"exact"`
	Method string `json:"method"`
	// Remaining has a chain for each of the widest readers whom no permitted change cuts off, and RemainingCount counts them all.
	Remaining      []Access `json:"remaining,omitempty"`
	RemainingCount int      `json:"remainingCount,omitempty"`
	// Obstacles say why the subject that was asked about keeps what Remaining shows, which then has a chain for each part of that.
	Obstacles []Obstacle `json:"obstacles,omitempty"`
	// Written lists the files that --write made.
	Written []string `json:"written,omitempty"`
}

// Obstacle is what keeps fix from taking some of one subject's access.
type Obstacle struct {
	// Reason is group for a binding that others share, meant for one that also gives meant access, used for one that an audit log shows in use, or unbound.
	Reason ObstacleReason `json:"reason"`
	// Binding starts the chain. Group is whom it names in the subject's place: a group, or a cloud principal's username.
	Binding ident.Object  `json:"binding,omitzero"`
	Group   ident.Subject `json:"group,omitzero"`
	// Through is the last identity of the chain whose own rights could be cut instead.
	Through ident.Subject `json:"through,omitzero"`
	// Setting says how to close an add-on's route in the chain, for everyone.
	Setting string `json:"setting,omitempty"`
}

// ObstacleReason is the sort of an Obstacle.
type ObstacleReason string

// The reasons.
const (
	// OfGroup is a binding that others share.
	OfGroup ObstacleReason = "group"
	// WithMeant is a binding that also gives access which is meant.
	WithMeant ObstacleReason = "meant"
	// InUse is a binding that an audit log shows in use.
	InUse ObstacleReason = "used"
	// Unbound is a right that no binding of the users' own gives.
	Unbound ObstacleReason = "unbound"
)

// Alternative is a change that can be made in place of one of a plan's.
type Alternative struct {
	// InsteadOf is the number of the plan's change, from 1.
	InsteadOf int `json:"insteadOf"`
	// Change is measured as that one is, with those before it applied.
	Change Change `json:"change"`
}

// ChangeSetting is the action of a change to an add-on's setting, for which fix writes no manifest.
const ChangeSetting = "change-setting"

// UseInLog is how a change stands to the audit log. No change denies a request that the log shows.
type UseInLog string

// The uses.
const (
	NotUsed UseInLog = "unused"
	// NarrowedToUse keeps the namespaces or names that were used.
	NarrowedToUse UseInLog = "narrowed"
	// NotRecorded takes a right whose use the log would not show, or may lack for a gap.
	NotRecorded UseInLog = "not-recorded"
)

// Change is one edit of one binding, role, setting of an add-on or grant of a cloud.
type Change struct {
	// Action is drop-subject, drop-verb, drop-resource, drop-name, drop-rule, restrict-names, narrow-binding,
	// change-setting or revoke-grant.
	Action   string         `json:"action"`
	Object   ident.Object   `json:"object"`
	Location ident.Location `json:"location,omitzero"`
	// Text is the edit in words: "remove sa:ci/deployer from its subjects".
	Text string `json:"text"`
	// Removes is the exposure that goes.
	Removes int `json:"removes"`
	// Estimated is set where Removes is a share of the plan's total, and was not measured by itself.
	Estimated bool `json:"estimated,omitempty"`
	// Namespaces are those in which narrow-binding binds the role instead.
	Namespaces []string `json:"namespaces,omitempty"`
	// Command is the cloud's own, for revoke-grant.
	Command string `json:"command,omitempty"`
	// Use is what the audit log shows of the rights that go: unused, narrowed where the change keeps what was used, or not-recorded.
	Use UseInLog `json:"use,omitempty"`
	// Warning says why the change needs a second look: it may lock administrators out, or takes access that is meant.
	Warning string `json:"warning,omitempty"`
	// Advice names the chart values that narrow the add-on which the route goes through.
	Advice string `json:"advice,omitempty"`
	// Affects lists the first of the subjects that lose a right, and AffectsCount counts them all.
	Affects      []ident.Subject `json:"affects"`
	AffectsCount int             `json:"affectsCount"`
	// AlsoTakes lists the rights that go with the edit, in words.
	AlsoTakes []string `json:"alsoTakes"`
	// Addon names the add-on whose setting it changes, or from whose own accounts it takes a stock right.
	Addon string `json:"addon,omitempty"`
	// Owner names the Helm release or GitOps application that would undo an edit made by hand.
	Owner string `json:"owner,omitempty"`
}

// ApplyScript is the file, in the folder of fix --write, that applies the others.
const ApplyScript = "apply.sh"
