package auditlog

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// Action says how a request bears on Secrets. It is empty for one that does not.
type Action string

// The actions.
const (
	// Read is a get, list or watch of Secrets.
	Read Action = "read"
	// Delivery is a kubelet's get, list or watch of one Secret by name, which is how a pod is given it.
	Delivery Action = "delivery"
	// SecretWrite makes, changes or deletes a Secret. A log without bodies does not tell a token's Secret from another.
	SecretWrite Action = "secret-write"
	// Exec is an exec or an attach.
	Exec               Action = "exec"
	EphemeralContainer Action = "ephemeral-container"
	PodCreate          Action = "pod-create"
	// WorkloadWrite makes or changes something with a pod template.
	WorkloadWrite Action = "workload-write"
	TokenRequest  Action = "token-request"
	NodeProxy     Action = "node-proxy"
	// RBACWrite makes or changes a role or a binding.
	RBACWrite Action = "rbac-write"
	// CertificateRequest makes or approves a CertificateSigningRequest.
	CertificateRequest Action = "certificate-request"
)

func actionOf(subject ident.Subject, r rbac.Request) Action {
	reads := r.Verb == "get" || r.Verb == "list" || r.Verb == "watch"
	writes := r.Verb == "create" || r.Verb == "update" || r.Verb == "patch"
	switch {
	case r.Group == "" && r.Resource == "secrets":
		if !reads {
			return SecretWrite
		}
		if subject.Kind == ident.KindNode && r.Name != "" {
			return Delivery
		}
		return Read
	case r.Group == "" && (r.Resource == "pods/exec" || r.Resource == "pods/attach"):
		return Exec
	case r.Group == "" && r.Resource == "nodes/proxy":
		return NodeProxy
	case !writes:
		return ""
	case r.Group == "" && r.Resource == "pods/ephemeralcontainers":
		return EphemeralContainer
	case r.Group == "" && r.Resource == "pods":
		if r.Verb == "create" {
			return PodCreate
		}
	case r.Group == "" && r.Resource == "serviceaccounts/token":
		return TokenRequest
	case r.Group == kinds.RBACGroup:
		return RBACWrite
	case r.Group == "certificates.k8s.io" && (r.Resource == "certificatesigningrequests" || r.Resource == "certificatesigningrequests/approval"):
		return CertificateRequest
	case kinds.ByResource(r.Group, r.Resource).HasPods():
		return WorkloadWrite
	}
	return ""
}
