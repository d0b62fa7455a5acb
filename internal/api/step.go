package api

import (
	"iter"

	"secret-audit/internal/api/ident"
)

// Route names a way of reaching Secrets or another identity. docs/routes.md has a section for each.
type Route string

// The routes.
const (
	Read               Route = "read"
	WriteResponse      Route = "write-response"
	PodCreate          Route = "pod-create"
	WorkloadEdit       Route = "workload-edit"
	PodExec            Route = "pod-exec"
	PodEdit            Route = "pod-edit"
	EphemeralContainer Route = "ephemeral-container"
	TokenRequest       Route = "token-request"
	TokenSecret        Route = "token-secret"
	Impersonate        Route = "impersonate"
	Bind               Route = "bind"
	Escalate           Route = "escalate"
	Certificate        Route = "certificate"
	NodeProxy          Route = "node-proxy"
	Node               Route = "node"
	PodAttach          Route = "pod-attach"
	HostAccess         Route = "host-access"
	Admission          Route = "admission"
	Operator           Route = "operator"
	// Compromise is the first step of a chain of impact, from a workload, a Secret or a machine. It needs no right.
	Compromise Route = "compromise"
)

// Variant tells apart the forms of one route. Most routes have only the empty one.
type Variant string

// The variants.
const (
	MintToken       Variant = "mint-token"
	RepointToken    Variant = "repoint-token"
	BootstrapToken  Variant = "bootstrap-token"
	NodeCertificate Variant = "node-certificate"
	ReadCopy        Variant = "read-copy"
	HasSecret       Variant = "has-secret"
	HasControlPlane Variant = "has-control-plane"
)

// StepParts is what a step's words are made from, beside its public fields.
type StepParts struct {
	// Began is the route by which the step starts. The step's own Route is what it turns out to be:
	// a pod that is created may be used to take over its host.
	Began   Route
	Variant Variant
	// Object is the workload entered, the role bound, or the Secret whose token is used.
	Object ident.Object
	// Secrets is where the step ends, unless it ends at an identity.
	Secrets    ident.Scope
	Conditions []Condition
	// Through is set on a step through an add-on.
	Through *Through
}

// Condition is something that a conditional step rests on, and that the input does not show.
type Condition struct {
	On ConditionKind
	// Object is what it is about, where it is about one.
	Object ident.Object
	// Text is the condition in the words of an add-on's data, or of a cloud's grant.
	Text string
}

// ConditionKind is the sort of a Condition.
type ConditionKind uint8

// The sorts of condition. narrate has the words for each.
const (
	AccountCreated ConditionKind = iota
	WorkloadRuns
	PodHoldsIt
	WorkloadExists
	PodPlacedOnNode
	BindingExists
	SecretNameFree
	SecretMutable
	TakesCommands
	SecretWrittenAgain
	SignsKubeletCertificates
	AcceptsBootstrapTokens
	TokenHasGroup
	PrivilegedPodAdmitted
	NamespaceRelabelled
	HostGivesKubelet
	HostVolumeMounted
	ControlPlaneEntered
	MapsIAM
	CollectsResult
	AccountMayRead
	AddonSays
	CloudSays
)

// Chains yields every chain of a document.
func Chains(doc Document) iter.Seq[[]Step] {
	var findings []Finding
	var lists [][]Access
	switch d := doc.(type) {
	case *Report:
		findings = d.Findings
		lists = [][]Access{d.Gained, d.Lost}
	case *AccessList:
		lists = [][]Access{d.Access, d.Conditional}
	case *Explanation:
		lists = [][]Access{d.Access}
	case *Draft:
		for i := range d.Undecided {
			findings = append(findings, d.Undecided[i].Finding)
		}
	case *Review:
		lists = [][]Access{d.Access, d.Gained, d.Lost}
	case *Impact:
		lists = [][]Access{d.chains()}
	case *Plan:
		lists = [][]Access{d.Remaining}
	}
	return func(yield func([]Step) bool) {
		for i := range findings {
			if !yield(findings[i].Path) {
				return
			}
		}
		for _, entries := range lists {
			for i := range entries {
				if !yield(entries[i].Path) {
					return
				}
			}
		}
	}
}
