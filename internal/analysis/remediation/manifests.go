package remediation

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// Outcome is a plan, with the objects as it leaves them.
type Outcome struct {
	api.Plan
	// inv is the inventory with the edits made. Its bindings from the index made on are new.
	inv   *inventory.Inventory
	edits []edit
	made  int
}

// Manifest is a whole object for kubectl apply.
type Manifest struct {
	// Name is a relative path, with slashes.
	Name string
	YAML []byte
}

// Empty lists are written out: kubectl apply leaves a field alone that a manifest does not have.
type object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string            `json:"name"`
		Namespace   string            `json:"namespace,omitempty"`
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Rules    []inventory.PolicyRule `json:"rules,omitzero"`
	RoleRef  reference              `json:"roleRef,omitzero"`
	Subjects []reference            `json:"subjects,omitzero"`
}

type reference struct {
	APIGroup  string `json:"apiGroup,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Manifests gives each object that the plan changes or makes. A cloud's grant has none, and neither has a setting, since
// the input does not hold the whole of its object.
func (o *Outcome) Manifests() ([]Manifest, error) {
	changed := map[ident.Object]func() object{}
	for _, e := range o.edits {
		switch {
		case e.action == revokeGrant:
		case e.onBinding():
			changed[o.inv.Bindings[e.object].ID] = func() object { return o.binding(e.object) }
		case e.onRole():
			changed[o.inv.Roles[e.object].ID] = func() object { return o.role(e.object) }
		}
	}
	for i := o.made; i < len(o.inv.Bindings); i++ {
		changed[o.inv.Bindings[i].ID] = func() object { return o.binding(i) }
	}
	var manifests []Manifest
	for target, whole := range changed {
		text, err := yaml.Marshal(whole())
		if err != nil {
			return nil, err
		}
		name := strings.ToLower(target.Kind) + "-" + url.QueryEscape(target.Name) + ".yaml"
		folder := strings.ReplaceAll(url.QueryEscape(cmp.Or(target.Namespace, "_cluster")), ".", "%2E")
		manifests = append(manifests, Manifest{Name: path.Join(folder, name), YAML: text})
	}
	slices.SortFunc(manifests, func(a, b Manifest) int { return cmp.Compare(a.Name, b.Name) })
	return manifests, nil
}

func newObject(id ident.Object, marks inventory.Marks) object {
	o := object{APIVersion: kinds.RBACGroup + "/v1", Kind: id.Kind}
	o.Metadata.Name = id.Name
	o.Metadata.Namespace = id.Namespace
	o.Metadata.Labels = marks.Labels
	o.Metadata.Annotations = marks.Annotations
	return o
}

func (o *Outcome) role(i int) object {
	role := &o.inv.Roles[i]
	whole := newObject(role.ID, role.Marks)
	whole.Rules = []inventory.PolicyRule{}
	for _, rule := range role.Rules {
		if !isEmpty(rule) {
			whole.Rules = append(whole.Rules, rule.PolicyRule)
		}
	}
	return whole
}

func (o *Outcome) binding(i int) object {
	binding := &o.inv.Bindings[i]
	whole := newObject(binding.ID, binding.Marks)
	whole.RoleRef = reference{APIGroup: kinds.RBACGroup, Kind: binding.Role.Kind, Name: binding.Role.Name}
	whole.Subjects = []reference{}
	for _, s := range binding.Subjects {
		subject := reference{Kind: s.Kind, Namespace: s.Namespace, Name: s.Name}
		if s.Kind != ident.KindAccount {
			subject.APIGroup = kinds.RBACGroup
		}
		whole.Subjects = append(whole.Subjects, subject)
	}
	return whole
}
