package live

import (
	"path"
	"strings"

	"secret-audit/internal/kinds"
)

// Kind is a kind that the audit lists.
type Kind struct {
	Kind       string
	APIVersion string
	Resource   string
	Namespaced bool
	// Selector, when set, is a field selector. The kind then does not count as listed in full.
	Selector string

	form form
	// optional kinds are listed only where the server has their API group.
	optional bool
}

// form is the Accept header that a list is asked for with.
type form string

const (
	whole        form = "application/json"
	metadataOnly form = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
	// Workloads are most of a cluster, and protobuf costs the server less than JSON does.
	compact form = "application/vnd.kubernetes.protobuf,application/json"
	// A Table has each Secret's metadata and type, and none of its data.
	table form = "application/json;as=Table;g=meta.k8s.io;v=v1"
)

const rbacVersion = kinds.RBACGroup + "/v1"

// The kinds, in the groups by which callers choose them.
var (
	// Identities is what the graph needs beside workloads and Secrets.
	Identities = []Kind{
		{Kind: kinds.RoleBinding, APIVersion: rbacVersion, Resource: "rolebindings", Namespaced: true, form: whole},
		{Kind: kinds.Role, APIVersion: rbacVersion, Resource: "roles", Namespaced: true, form: whole},
		{Kind: kinds.ClusterRole, APIVersion: rbacVersion, Resource: "clusterroles", form: whole},
		{Kind: kinds.ClusterRoleBinding, APIVersion: rbacVersion, Resource: "clusterrolebindings", form: whole},
		{Kind: kinds.ServiceAccount, APIVersion: "v1", Resource: "serviceaccounts", Namespaced: true, form: whole},
		Namespaces,
		{Kind: kinds.Node, APIVersion: "v1", Resource: "nodes", form: metadataOnly},
		{Kind: kinds.Group, APIVersion: "user.openshift.io/v1", Resource: "groups", form: whole, optional: true},
	}
	Workloads = []Kind{
		{Kind: kinds.Pod, APIVersion: "v1", Resource: "pods", Namespaced: true, form: compact},
		{Kind: kinds.ReplicaSet, APIVersion: "apps/v1", Resource: "replicasets", Namespaced: true, form: compact},
		{Kind: kinds.Deployment, APIVersion: "apps/v1", Resource: "deployments", Namespaced: true, form: compact},
		{Kind: kinds.StatefulSet, APIVersion: "apps/v1", Resource: "statefulsets", Namespaced: true, form: compact},
		{Kind: kinds.DaemonSet, APIVersion: "apps/v1", Resource: "daemonsets", Namespaced: true, form: compact},
		{Kind: kinds.Job, APIVersion: "batch/v1", Resource: "jobs", Namespaced: true, form: compact},
		{Kind: kinds.CronJob, APIVersion: "batch/v1", Resource: "cronjobs", Namespaced: true, form: compact},
		{Kind: kinds.ReplicationController, APIVersion: "v1", Resource: "replicationcontrollers", Namespaced: true, form: compact},
	}
	Namespaces = Kind{Kind: kinds.Namespace, APIVersion: "v1", Resource: "namespaces", form: metadataOnly}
	ConfigMaps = Kind{Kind: kinds.ConfigMap, APIVersion: "v1", Resource: "configmaps", Namespaced: true, form: whole}
	Ingresses  = Kind{Kind: kinds.Ingress, APIVersion: "networking.k8s.io/v1", Resource: "ingresses", Namespaced: true, form: whole}
	// Secrets lists them without their data.
	Secrets      = Kind{Kind: kinds.Secret, APIVersion: "v1", Resource: "secrets", Namespaced: true, form: table}
	SecretValues = Kind{Kind: kinds.Secret, APIVersion: "v1", Resource: "secrets", Namespaced: true, form: whole}
)

// Where narrows a kind by a field selector.
func (k Kind) Where(selector string) Kind {
	k.Selector = selector
	return k
}

func (k Kind) root() string {
	if strings.Contains(k.APIVersion, "/") {
		return "/apis/" + k.APIVersion
	}
	return "/api/" + k.APIVersion
}

func (k Kind) path(namespace string) string {
	if namespace == "" {
		return path.Join(k.root(), k.Resource)
	}
	return path.Join(k.root(), "namespaces", namespace, k.Resource)
}

// qualified is the resource as a role would name it in kubectl's notation.
func (k Kind) qualified() string {
	if group, _, found := strings.Cut(k.APIVersion, "/"); found {
		return k.Resource + "." + group
	}
	return k.Resource
}

// Skippable lists the resources that the graph can do without.
var Skippable = []string{Secrets.Resource, ConfigMaps.Resource, Ingresses.Resource}
