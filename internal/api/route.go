package api

import "secret-audit/internal/api/ident"

// Route names a way of reaching Secrets or another identity. docs/reference/routes.md has a section for each.
type Route string

// The routes that other packages name. Package graph declares each route in full.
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
	CloudIdentity      Route = "cloud-identity"
	Storage            Route = "storage"
	Admission          Route = "admission"
	Operator           Route = "operator"
	// Compromise is the first step of a chain of impact, from a workload, a Secret or a machine. It needs no right.
	Compromise Route = "compromise"
)

// ClosedRoute says that a ValidatingAdmissionPolicy refuses routes which a subject's rights would allow.
type ClosedRoute struct {
	Subject ident.Subject `json:"subject"`
	Policy  string        `json:"policy"`
	Routes  []Route       `json:"routes"`
}
