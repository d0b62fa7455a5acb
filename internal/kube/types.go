package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/inventory"
)

// The structs here mirror the few fields of the Kubernetes API that the audit
// reads. The full API types are slower to decode, and refuse a whole object for
// a placeholder in a field that the audit never looks at.

// Meta is an object's or a pod template's metadata.
type Meta struct {
	Name              string            `json:"name"`
	GenerateName      string            `json:"generateName"`
	Namespace         string            `json:"namespace"`
	UID               string            `json:"uid"`
	ResourceVersion   string            `json:"resourceVersion"`
	CreationTimestamp string            `json:"creationTimestamp"`
	Labels            map[string]string `json:"labels"`
	Annotations       map[string]string `json:"annotations"`
	OwnerReferences   []Owner           `json:"ownerReferences"`
	ManagedFields     []ManagedFields   `json:"managedFields"`
}

// Owner is an entry of ownerReferences.
type Owner struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Controller bool   `json:"controller"`
}

// ManagedFields tells when a manager last wrote, and whether it owns the object's data.
type ManagedFields struct {
	Manager string `json:"manager"`
	Time    string `json:"time"`
	Fields  struct {
		Data *struct {
			// Expiration is set when a bootstrap token has an expiry. It shows even where the data is withheld.
			Expiration *struct{} `json:"f:expiration"`
		} `json:"f:data"`
		StringData *struct{} `json:"f:stringData"`
		BinaryData *struct{} `json:"f:binaryData"`
	} `json:"fieldsV1"`
}

// OwnsData reports whether the manager wrote any of the object's data.
func (m ManagedFields) OwnsData() bool {
	return m.Fields.Data != nil || m.Fields.StringData != nil || m.Fields.BinaryData != nil
}

// Group is the body of an OpenShift Group.
type Group struct {
	Users []string `json:"users"`
}

// Named is any reference that is only a name.
type Named struct {
	Name string `json:"name"`
}

// Data is the body of a Secret or ConfigMap, as written: a Secret's Data and
// a ConfigMap's BinaryData are still in base64.
type Data struct {
	Type       string            `json:"type"`
	Immutable  bool              `json:"immutable"`
	Data       map[string]string `json:"data"`
	StringData map[string]string `json:"stringData"`
	BinaryData map[string]string `json:"binaryData"`
}

// Account is the body of a ServiceAccount.
type Account struct {
	Automount        *bool   `json:"automountServiceAccountToken"`
	Secrets          []Named `json:"secrets"`
	ImagePullSecrets []Named `json:"imagePullSecrets"`
}

// Role is the body of a Role or ClusterRole.
type Role struct {
	Rules           []inventory.PolicyRule `json:"rules"`
	AggregationRule struct {
		Selectors []metav1.LabelSelector `json:"clusterRoleSelectors"`
	} `json:"aggregationRule"`
}

// Binding is the body of a RoleBinding or ClusterRoleBinding.
type Binding struct {
	Subjects []inventory.BindingSubject `json:"subjects"`
	RoleRef  struct {
		Kind string `json:"kind"`
		Name string `json:"name"`
	} `json:"roleRef"`
}
