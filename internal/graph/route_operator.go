package graph

import (
	_ "embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

// Operator says what writing some custom resources gives.
type Operator struct {
	Name      string         `yaml:"name"`
	Group     string         `yaml:"group"`
	Resources []string       `yaml:"resources"`
	Gives     OperatorEffect `yaml:"gives"`
	// Condition finishes the sentence "it works if …".
	Condition string `yaml:"condition"`
}

// OperatorEffect is what an operator does for whoever writes its resources.
type OperatorEffect string

// The gifts.
const (
	// GivesSecrets is every Secret of the resource's namespace.
	GivesSecrets OperatorEffect = "secrets"
	// GivesPods is a pod of one's own design in that namespace.
	GivesPods OperatorEffect = "pods"
	// GivesCluster is every Secret of the cluster.
	GivesCluster OperatorEffect = "cluster"
)

//go:embed operators.yaml
var operatorTable []byte

var builtinOperators = sync.OnceValue(func() []Operator {
	var table []Operator
	if err := yaml.Unmarshal(operatorTable, &table); err != nil {
		panic("graph: the embedded operator table: " + err.Error())
	}
	return table
})

var (
	operatorRoute  = &route{name: result.Operator, level: conditional}
	editConfigMaps = permissionTo("update patch", "", "configmaps")
	mapsIAM        = when(result.MapsIAM)
)

type operatorPermission struct {
	*permission
	gives  OperatorEffect
	detail *detail
}

// operatorPermissions leaves out the built-in entries of which the input shows no sign, or else every wildcard would match them all.
func (b *builder) operatorPermissions(extra []Operator) []operatorPermission {
	seen := map[string]bool{}
	for _, group := range b.inv.APIGroups {
		seen[group] = true
	}
	for i := range b.inv.Roles {
		for _, r := range b.inv.Roles[i].Rules {
			for _, group := range r.APIGroups {
				seen[group] = true
			}
		}
	}
	var permissions []operatorPermission
	for _, o := range append(slices.DeleteFunc(slices.Clone(builtinOperators()), func(o Operator) bool { return !seen[o.Group] }), extra...) {
		condition := o.Name + " is installed"
		if o.Condition != "" {
			condition += ", and " + o.Condition
		}
		for _, resource := range o.Resources {
			permissions = append(permissions, operatorPermission{permissionTo("create update patch", o.Group, resource), o.Gives, &detail{condition: &result.Condition{On: result.AddonSays, Text: condition}}})
		}
	}
	return permissions
}

func (b *builder) operator(h *principal) {
	for _, o := range b.operators {
		for _, r := range h.own(o.permission) {
			r, ok := usableWrite(r)
			if !ok {
				continue
			}
			switch o.gives {
			case GivesSecrets:
				h.add(operatorRoute, r, b.secrets(r.namespace, ""), o.detail)
			case GivesPods:
				h.add(operatorRoute, r, b.newPods(r.namespace), o.detail)
			case GivesCluster:
				h.add(operatorRoute, r, b.secrets("", ""), o.detail)
			}
		}
	}
	for _, r := range h.own(editConfigMaps) {
		if r.covers("kube-system", "aws-auth") && (b.inv.Platform == "EKS" || r.name != "" && b.inv.Version == "") {
			r.namespace = "kube-system"
			r.name = "aws-auth"
			h.add(operatorRoute, r, b.principals[ident.Masters].vertex, mapsIAM)
		}
	}
}
