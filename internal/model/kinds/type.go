// Package kinds knows each API group and kind that the audit reads.
package kinds

import (
	"cmp"
	"slices"
	"strings"
)

// Kinds that more than one package speaks of.
const (
	Secret                = "Secret"
	ConfigMap             = "ConfigMap"
	ServiceAccount        = "ServiceAccount"
	Namespace             = "Namespace"
	Node                  = "Node"
	Pod                   = "Pod"
	Role                  = "Role"
	ClusterRole           = "ClusterRole"
	RoleBinding           = "RoleBinding"
	ClusterRoleBinding    = "ClusterRoleBinding"
	Deployment            = "Deployment"
	ReplicaSet            = "ReplicaSet"
	StatefulSet           = "StatefulSet"
	DaemonSet             = "DaemonSet"
	Job                   = "Job"
	CronJob               = "CronJob"
	ReplicationController = "ReplicationController"
	Ingress               = "Ingress"
	PersistentVolume      = "PersistentVolume"
	PersistentVolumeClaim = "PersistentVolumeClaim"
	Group                 = "Group"
	Event                 = "Event"
	ControllerRevision    = "ControllerRevision"

	ValidatingAdmissionPolicy        = "ValidatingAdmissionPolicy"
	ValidatingAdmissionPolicyBinding = "ValidatingAdmissionPolicyBinding"
)

// RBACGroup is the API group of roles and bindings.
const RBACGroup = "rbac.authorization.k8s.io"

// Type is a kind with its API group. The core group is empty.
type Type struct {
	Group string `yaml:"group"`
	Kind  string `yaml:"kind"`
}

// TypeOf is the Type of an object with this apiVersion and kind. Kinds that
// have moved out of the extensions group get the group that they have today.
func TypeOf(apiVersion, kind string) Type {
	if IsOpenShiftRBAC(apiVersion, kind) {
		return Type{Group: RBACGroup, Kind: kind}
	}
	group, _, found := strings.Cut(apiVersion, "/")
	switch {
	case !found:
		group = ""
	case group == "extensions" && kind == Ingress:
		group = "networking.k8s.io"
	case group == "extensions":
		group = "apps"
	}
	return Type{Group: group, Kind: kind}
}

// IsOpenShiftRBAC reports whether an object is one of OpenShift's older forms of roles and bindings, which it stores as RBAC.
func IsOpenShiftRBAC(apiVersion, kind string) bool {
	return (apiVersion == "authorization.openshift.io/v1" || apiVersion == "v1") &&
		slices.Contains([]string{Role, ClusterRole, RoleBinding, ClusterRoleBinding}, kind)
}

// Core reports whether t is that kind of the core group.
func (t Type) Core(kind string) bool { return t == Type{Kind: kind} }

// Of the groups with a dot, these are served by kube-apiserver itself. Others under k8s.io, such as the Gateway API's, are custom.
var builtinGroups = []string{
	"admissionregistration", "apiextensions", "apiregistration", "apiserver.config", "authentication", "authorization", "certificates",
	"coordination", "discovery", "events", "flowcontrol.apiserver", "internal.apiserver", "kubeadm", "networking", "node",
	"rbac.authorization", "resource", "scheduling", "storage", "storagemigration",
}

// Builtin reports whether the kind's group is Kubernetes' own.
func (t Type) Builtin() bool {
	name, official := strings.CutSuffix(t.Group, ".k8s.io")
	return !strings.Contains(t.Group, ".") || official && slices.Contains(builtinGroups, name)
}

// Plural is a kind in a sentence: "Secrets", "Policies", "Ingresses".
func Plural(kind string) string {
	switch {
	case strings.HasSuffix(kind, "y") && !strings.HasSuffix(kind, "ay"):
		return strings.TrimSuffix(kind, "y") + "ies"
	case strings.HasSuffix(kind, "s"):
		return kind + "es"
	}
	return kind + "s"
}

// GuessResource is the kind's resource in the table or else, as nearly always, its plural in lower case.
func (t Type) GuessResource() string {
	return cmp.Or(t.Row().Resource, strings.ToLower(Plural(t.Kind)))
}

// ShownGroup is the group as reports and snapshots give it, which is empty for a built-in kind.
func (t Type) ShownGroup() string {
	if t.Builtin() {
		return ""
	}
	return t.Group
}
