package graph

import (
	_ "embed"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/ident"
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
	operatorRoute  = &route{name: "operator", level: conditional, reads: "has the operator read", becomes: "acts as"}
	editConfigMaps = wanting("update patch", "", "configmaps", "ConfigMap")
	mapsIAM        = when("the cluster is on EKS and maps IAM identities through aws-auth")
)

type operatorWant struct {
	*want
	gives  OperatorEffect
	detail *detail
}

// operatorWants leaves out the built-in entries of which the input shows no sign, or else every wildcard would match them all.
func (b *builder) operatorWants(extra []Operator) []operatorWant {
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
	var wants []operatorWant
	for _, o := range append(slices.DeleteFunc(slices.Clone(builtinOperators()), func(o Operator) bool { return !seen[o.Group] }), extra...) {
		condition := o.Name + " is installed"
		if o.Condition != "" {
			condition += ", and " + o.Condition
		}
		for _, resource := range o.Resources {
			wants = append(wants, operatorWant{wanting("create update patch", o.Group, resource, ""), o.Gives, when(condition)})
		}
	}
	return wants
}

func (b *builder) operator(h *holder) {
	for _, o := range b.operators {
		for _, r := range h.own(o.want) {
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
			h.add(operatorRoute, r, b.holders[ident.Masters].vertex, mapsIAM)
		}
	}
}
