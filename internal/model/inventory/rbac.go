package inventory

import (
	"cmp"
	"iter"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Marks are the labels of a role or binding, and the annotations by which a deployer knows it.
type Marks struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	// Owner is the object's controller.
	Owner ident.Object `json:"owner,omitzero"`
}

// Role is a Role or ClusterRole.
type Role struct {
	Entry     `json:",embed"`
	Marks     `json:",embed"`
	Rules     []Rule                 `json:"rules,omitempty"`
	Selectors []metav1.LabelSelector `json:"selectors,omitempty"`
}

// Rule is a rule of a role.
type Rule struct {
	PolicyRule `json:",embed"`
	Location   ident.Location `json:"location,omitzero"`
}

// Binding is a RoleBinding or ClusterRoleBinding.
type Binding struct {
	Entry    `json:",embed"`
	Marks    `json:",embed"`
	Role     ident.Object `json:"role"`
	Subjects []Subject    `json:"subjects,omitempty"`
	// Cloud is set for a binding that stands for a cloud's grant.
	Cloud *api.CloudGrant `json:"cloud,omitempty"`
}

// Subject is a subject as its binding spells it.
type Subject struct {
	BindingSubject `json:",embed"`
	Location       ident.Location `json:"location,omitzero"`
}

// Identities yields each entry of the binding that matches someone, with whom it matches.
func (b *Binding) Identities() iter.Seq2[*Subject, ident.Subject] {
	return func(yield func(*Subject, ident.Subject) bool) {
		for i := range b.Subjects {
			if identity, ok := b.Identity(b.Subjects[i]); ok && !yield(&b.Subjects[i], identity) {
				return
			}
		}
	}
}

// Identity is whom the API server takes a subject of the binding to be. It is false for one that matches nobody.
func (b *Binding) Identity(s Subject) (ident.Subject, bool) {
	switch s.Kind {
	case ident.KindUser:
		return ident.User(s.Name), s.Name != ""
	case ident.KindGroup:
		return ident.Group(s.Name), s.Name != ""
	case ident.KindAccount:
		s.Namespace = cmp.Or(s.Namespace, b.ID.Namespace)
		return ident.Account(s.Namespace, s.Name), s.Namespace != "" && s.Name != ""
	}
	return ident.Subject{}, false
}

// PolicyRule is one rule of a role.
type PolicyRule struct {
	APIGroups       []string `json:"apiGroups,omitempty"`
	Resources       []string `json:"resources,omitempty"`
	ResourceNames   []string `json:"resourceNames,omitempty"`
	NonResourceURLs []string `json:"nonResourceURLs,omitempty"`
	Verbs           []string `json:"verbs"`
}

// EveryRight is the rule that allows any request for a resource. Never change it.
var EveryRight = PolicyRule{APIGroups: []string{ident.Any}, Resources: []string{ident.Any}, Verbs: []string{ident.Any}}

// BindingSubject is a subject as a binding spells it.
type BindingSubject struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Deployer names what would undo an edit that is made by hand: a GitOps application, a Helm release or a controller.
func (m Marks) Deployer() string {
	application, _, _ := strings.Cut(m.Annotations["argocd.argoproj.io/tracking-id"], ":")
	for _, deployer := range [][2]string{
		{"Argo CD application ", cmp.Or(application, m.Labels["argocd.argoproj.io/instance"])},
		{"Flux HelmRelease ", m.Labels["helm.toolkit.fluxcd.io/name"]},
		{"Flux Kustomization ", m.Labels["kustomize.toolkit.fluxcd.io/name"]},
		{"Helm release ", m.Annotations["meta.helm.sh/release-name"]},
		{m.Owner.Kind + " ", m.Owner.Name},
	} {
		if deployer[1] != "" {
			return deployer[0] + deployer[1]
		}
	}
	if m.Labels["app.kubernetes.io/managed-by"] == "Helm" {
		return strings.TrimSpace("Helm release " + m.Labels["app.kubernetes.io/instance"])
	}
	return ""
}
