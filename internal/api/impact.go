package api

import (
	"time"

	"secret-audit/internal/api/ident"
)

// Impact is the answer of impact: the work after a compromise, in the order in which to do it. Its kind is "Impact".
type Impact struct {
	Header
	// Target is what was compromised, as the command line writes it.
	Target string    `json:"target"`
	Time   time.Time `json:"time"`
	// Revoke lists the credentials to end first, since with them new values would be read too.
	Revoke []Task `json:"revoke"`
	// Check lists the rights by which the access could have been made to last.
	Check []Task `json:"check"`
	// Secrets lists those to rotate, worst first. Those to which only a conditional route leads come last.
	Secrets []Exposed `json:"secrets"`
	// Unnamed lists what else is in reach, where the input does not hold every Secret.
	Unnamed []ident.Scope `json:"unnamed,omitempty"`
	// UnnamedConditional lists what conditional routes add to that.
	UnnamedConditional []ident.Scope `json:"unnamedConditional,omitempty"`
	// Consumers says what each object that uses one of the Secrets needs after the rotation.
	Consumers []Restart `json:"consumers"`
	// ConditionalOmitted is 0, since Secrets holds the conditional ones too.
	ConditionalOmitted int `json:"conditionalOmitted"`

	// FoldConditional has a table and a ticket list the conditional Secrets by their cause.
	FoldConditional bool `json:"-"`
}

// Task is one thing to do.
type Task struct {
	// Object is what it is done to, where that is one object.
	Object ident.Object `json:"object,omitzero"`
	// CloudIdentity is the IAM role, Google service account or Entra client whose sessions are to be ended.
	CloudIdentity string `json:"cloudIdentity,omitempty"`
	Text          string `json:"text"`
	// Commands are for a person to run. The audit runs none.
	Commands []string `json:"commands,omitempty"`
	// Seen is set when the audit log shows that the credential or right was used.
	Seen bool `json:"seen,omitzero"`
}

// Exposed is a Secret that the target had, or could get.
type Exposed struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Level and Path are absent for a Secret that the audit log shows as read, and that nothing in the input leads to.
	Level Level  `json:"level,omitempty"`
	Path  []Step `json:"path,omitempty"`
	// Type is absent where the input only names the Secret.
	Type  string `json:"type,omitempty"`
	Owner string `json:"owner,omitempty"`
	// Producer is the object that has a controller write it, and Deployer the release or application that applies it.
	Producer ident.Object `json:"producer,omitzero"`
	Deployer string       `json:"deployer,omitempty"`
	// OpensMore is set for a token of the cluster, and for a key that opens other Secrets.
	OpensMore bool `json:"opensMore,omitzero"`
	// CopyOf is the Secret from which an add-on copies it.
	CopyOf ident.Scope `json:"copyOf,omitzero"`
	// Copies lists the objects other than Secrets in which its value also stands.
	Copies []ident.Object `json:"copies,omitempty"`
	// Consumers are the objects that use it.
	Consumers []ident.Object `json:"consumers"`
	// Rotate says how it gets a new value.
	Rotate Task `json:"rotate"`
	// Read is there with --audit-log, and is true when the log shows that the target read it. It is never false where the log has gaps.
	Read *bool `json:"read,omitempty"`
	// Evidence is read, held, possible or none. Only held needs no audit log. Because puts it into words.
	Evidence Evidence `json:"evidence,omitempty"`
	Because  string   `json:"because,omitempty"`
}

// Scope is the Secret's namespace and name.
func (e *Exposed) Scope() ident.Scope { return ident.Scope{Namespace: e.Namespace, Name: e.Name} }

// IsOnlyConditional reports whether only a conditional route leads to the Secret, and nothing shows that it was taken.
func (e *Exposed) IsOnlyConditional() bool {
	return e.Level == Conditional && (e.Evidence == "" || e.Evidence == NotSeen)
}

// Evidence says how sure it is that a Secret's value has left.
type Evidence string

// The kinds of evidence.
const (
	// WasRead is a read in the audit log.
	WasRead Evidence = "read"
	// WasHeld is a Secret that the target had without a request, as a pod has those that it mounts.
	WasHeld Evidence = "held"
	// MayBeRead is a step in the audit log that gives the Secret without a read, or a read that may be another's.
	MayBeRead Evidence = "possible"
	// NotSeen is a Secret of which the audit log shows neither, in its span.
	NotSeen Evidence = "none"
)

// Evidences lists them all, worst first. The empty one is that of a run without a log, or with one that has gaps.
var Evidences = []Evidence{WasRead, WasHeld, MayBeRead, "", NotSeen}

// Restart is an object that uses some of the Secrets.
type Restart struct {
	Task    `json:",embed"`
	Secrets []ident.Scope `json:"secrets"`
	// Restart is false where it gets the new values by itself.
	Restart bool `json:"restart"`
}
