package decode

import (
	"maps"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/collect/credentials/text"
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
	Labels            map[string]string `json:"labels" decode:"shared"`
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

// ManagedFields is an entry of managedFields. It shows which keys a Secret has even where its data is withheld.
type ManagedFields struct {
	// Time is in UTC and to the second, so that it sorts as text.
	Time   string `json:"time"`
	Fields struct {
		Data       FieldSet `json:"f:data"`
		StringData FieldSet `json:"f:stringData"`
		BinaryData FieldSet `json:"f:binaryData"`
		Type       FieldSet `json:"f:type"`
		// Immutable is set when the manager wrote that field, whether as true or as false.
		Immutable FieldSet `json:"f:immutable"`
		Meta      struct {
			Labels      FieldSet `json:"f:labels"`
			Annotations FieldSet `json:"f:annotations"`
		} `json:"f:metadata"`
	} `json:"fieldsV1"`
}

// FieldSet holds the keys that a manager owns in one field. It is nil where the manager does not own the field.
type FieldSet map[string]struct{}

// Has reports whether the manager owns a key.
func (f FieldSet) Has(key string) bool {
	_, found := f["f:"+key]
	return found
}

// OwnsData reports whether the manager wrote any of the object's data.
func (m ManagedFields) OwnsData() bool {
	return m.Fields.Data != nil || m.Fields.StringData != nil || m.Fields.BinaryData != nil
}

// OwnsOnlyData reports whether the manager's time is that of a change of the data. One that
// also owns a label or an annotation has the same entry, and the same time, for a change of those.
func (m ManagedFields) OwnsOnlyData() bool {
	for _, owned := range []FieldSet{m.Fields.Meta.Labels, m.Fields.Meta.Annotations} {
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

// SecretValues decodes a Secret's values. One that is no base64, such as SOPS ciphertext or a variable, stays as it is.
func (d *Data) SecretValues() map[string]string {
	values := make(map[string]string, len(d.Data)+len(d.StringData))
	for key, value := range d.Data {
		if raw, ok := text.Base64(value); ok {
			value = string(raw)
		}
		values[key] = value
	}
	maps.Copy(values, d.StringData)
	return values
}

// Account is the body of a ServiceAccount.
type Account struct {
	Automount        *bool   `json:"automountServiceAccountToken"`
	Secrets          []Named `json:"secrets"`
	ImagePullSecrets []Named `json:"imagePullSecrets"`
}

// Role is the body of a Role or ClusterRole.
type Role struct {
	Rules           []inventory.PolicyRule `json:"rules" decode:"shared"`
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
		VolumeName string    `json:"volumeName"`
		HostPath   *HostPath `json:"hostPath"`
		Local      *HostPath `json:"local"`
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
		Scope    string `json:"scope"`
		Versions []struct {
			Served     *bool      `json:"served"`
			Validation validation `json:"schema"`
		} `json:"versions"`
		// Validation is where apiextensions.k8s.io/v1beta1 has the schema of all versions.
		Validation validation `json:"validation"`
	} `json:"spec"`
}

type validation struct {
	Schema jsontext.Value `json:"openAPIV3Schema"`
}
