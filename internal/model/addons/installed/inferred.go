package installed

import (
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/operators"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// InferOperators adds the operators that have no data file, as their kinds' schemas and their roles describe them.
func (c *Cluster) InferOperators(roles rbac.Roles) {
	c.inferred = operators.Infer(c.inv, roles, lists.Map(c.addons, func(a *addon) *addons.Addon { return a.Addon }))
	for _, operator := range c.inferred.Operators {
		a := &addon{Addon: operator.Addon, cluster: c}
		if operator.Controller != nil {
			a.workloads = []*inventory.AddonFields{operator.Controller}
		}
		c.addons = append(c.addons, a)
	}
}

// Reconciles is the API group whose kinds a ServiceAccount reconciles, or the first of them. It is empty for any other subject.
func (c *Cluster) Reconciles(subject ident.Subject) string { return c.inferred.Reconcilers[subject] }

// unjudgedWarning names the kinds whose routes could not be looked for. base may be nil, and its own such kinds are left out.
func (c *Cluster) unjudgedWarning(base *Cluster) []string {
	const named = 5
	unjudged := c.inferred.Unjudged
	if base != nil {
		unjudged = lists.Filter(unjudged, func(kind string) bool { return !slices.Contains(base.inferred.Unjudged, kind) })
	}
	if len(unjudged) == 0 {
		return nil
	}
	return []string{"Somebody may write " + english.Some(unjudged, named) + ", and the input has neither their schemas nor their operators. " +
		"What writing them gives is unknown: add their CustomResourceDefinitions."}
}
