package api

import "secret-audit/internal/api/ident"

// Guard is the answer of guard: a policy, and what applying it would do.
type Guard struct {
	Header
	Secret ident.Scope
	// Manifest is the policy and its bindings as YAML. AuditOnly is set where those refuse nothing yet.
	Manifest  string
	AuditOnly bool
	Allowed   []ident.Subject
	// Secrets and Accounts are what the policy keeps from others' pods and tokens.
	Secrets  []ident.Scope
	Accounts []ident.Subject
	// Stopped lists those who reach the Secret today, and would not.
	Stopped []ident.Subject
	// Holders are the workloads that only the allowed subjects could change or enter, and Deployers who else may today.
	Holders   []ident.Object
	Deployers []Deployer
	// Remaining and Conditional have the readers that are left, other than the allowed ones and Kubernetes itself.
	Remaining   []Access
	Conditional ConditionalAccess
}

// Deployer is a ServiceAccount that may write a workload.
type Deployer struct {
	Subject ident.Subject
	// Addon names the add-on whose own account it is.
	Addon string
	// Operates lists the custom resources for which it makes such workloads.
	Operates []ident.Object
}

// GuardOffer is an admission policy that fix offers in place of changes which would take away the right to run pods.
type GuardOffer struct {
	Secret ident.Scope `json:"secret"`
	// Allow lists the subjects that the guard would let through. It is absent where the settings' protect gives them.
	Allow []ident.Subject `json:"allow,omitzero"`
	// Stops lists the subjects that would no longer reach the Secret.
	Stops []ident.Subject `json:"stops"`
	// Removes is the exposure that goes with this guard alone.
	Removes int `json:"removes"`
}
