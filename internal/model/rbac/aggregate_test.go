package rbac

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// labelled is a ClusterRole that may get the Secret of its own name.
func labelled(name string, labels map[string]string) inventory.Role {
	var r inventory.Role
	r.ID = ident.Object{Kind: kinds.ClusterRole, Name: name}
	r.Labels = labels
	r.Rules = []inventory.Rule{{PolicyRule: inventory.PolicyRule{
		Verbs:         []string{"get"},
		APIGroups:     []string{""},
		Resources:     []string{"secrets"},
		ResourceNames: []string{name},
	}}}
	return r
}

func TestAggregationFollowsEachOperator(t *testing.T) {
	for _, c := range []struct {
		operator metav1.LabelSelectorOperator
		values   []string
		want     []string
	}{
		{metav1.LabelSelectorOpIn, []string{"gold", "bronze"}, []string{"gold"}},
		{metav1.LabelSelectorOpNotIn, []string{"gold", "bronze"}, []string{"silver", "untiered"}},
		{metav1.LabelSelectorOpExists, nil, []string{"gold", "silver"}},
		{metav1.LabelSelectorOpDoesNotExist, nil, []string{"untiered"}},
		// A server refuses these two.
		{metav1.LabelSelectorOpNotIn, nil, nil},
		{"Like", []string{"gold"}, nil},
	} {
		var all inventory.Role
		all.ID = ident.Object{Kind: kinds.ClusterRole, Name: "all"}
		all.Selectors = []metav1.LabelSelector{{
			MatchLabels:      map[string]string{"team": "shop"},
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "tier", Operator: c.operator, Values: c.values}},
		}}
		parts := []inventory.Role{
			labelled("foreign", map[string]string{"team": "bank", "tier": "gold"}),
			labelled("gold", map[string]string{"team": "shop", "tier": "gold"}),
			labelled("silver", map[string]string{"team": "shop", "tier": "silver"}),
			labelled("untiered", map[string]string{"team": "shop"}),
		}
		roles := Resolve(&inventory.Inventory{Roles: slices.Concat([]inventory.Role{all}, parts)}, false)
		var got []string
		for _, part := range parts {
			if roles[all.ID].Allows(Request{Verb: "get", Resource: "secrets", Name: part.ID.Name}) {
				got = append(got, part.ID.Name)
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s %v: %s", c.operator, c.values, diff)
		}
	}
}
