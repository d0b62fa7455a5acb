package decode

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/model/inventory"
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
	Labels            map[string]string `json:"labels"` // Objects share them: never change one.
	Annotations       map[string]string `json:"annotations"`
	OwnerReferences   []Owner           `json:"ownerReferences"`
	ManagedFields     []ManagedFields   `json:"managedFields"`
}

// Owner is an entry of ownerReferences.
type Owner struct {
	APIVersion string `json:"apiVersion"`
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
			// ExtraGroups is set when it names groups of its own.
			ExtraGroups *struct{} `json:"f:auth-extra-groups"`
		} `json:"f:data"`
		StringData *struct{} `json:"f:stringData"`
		BinaryData *struct{} `json:"f:binaryData"`
		// Immutable is set when the manager wrote that field, whether as true or as false.
		Immutable *struct{} `json:"f:immutable"`
		Meta      struct {
			Labels      map[string]struct{} `json:"f:labels"`
			Annotations map[string]struct{} `json:"f:annotations"`
		} `json:"f:metadata"`
	} `json:"fieldsV1"`
}

// OwnsData reports whether the manager wrote any of the object's data.
func (m ManagedFields) OwnsData() bool {
	return m.Fields.Data != nil || m.Fields.StringData != nil || m.Fields.BinaryData != nil
}

// OwnsOnlyData reports whether the manager's time is that of a change of the data. One that
// also owns a label or an annotation has the same entry, and the same time, for a change of those.
func (m ManagedFields) OwnsOnlyData() bool {
	for _, owned := range []map[string]struct{}{m.Fields.Meta.Labels, m.Fields.Meta.Annotations} {
		for key := range owned {
			if key != "." && key != "f:kubectl.kubernetes.io/last-applied-configuration" {
				return false
			}
		}
	}
	return m.OwnsData()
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

// Storage is the body of a PersistentVolume or of a claim on one: each names the other.
type Storage struct {
	Spec struct {
		ClaimRef struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"claimRef"`
		VolumeName string `json:"volumeName"`
	} `json:"spec"`
}

// Definition is the body of a CustomResourceDefinition.
type Definition struct {
	Spec struct {
		Group string `json:"group"`
		Names struct {
			Kind   string `json:"kind"`
			Plural string `json:"plural"`
		} `json:"names"`
	} `json:"spec"`
}
