package facts

import (
	"iter"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/lists"
)

// Role is the input of a rule on Roles and ClusterRoles.
type Role struct {
	About
	Labels map[string]string `json:"labels"`
	// Builtin is set when Kubernetes' own bootstrap policy has a role of this name.
	Builtin bool `json:"builtin"`
	// Rules are those written in it. What aggregation brings is judged in the role that it is written in.
	Rules []Rule `json:"rules"`
	// AggregatedInto names the ClusterRoles that get its rules, such as view.
	AggregatedInto []string `json:"aggregatedInto"`
	// Routes lists the routes that one of its rights opens by itself.
	Routes []Route `json:"routes"`
}

// Rule is a rule of a role.
type Rule struct {
	Verbs         []string       `json:"verbs"`
	APIGroups     []string       `json:"apiGroups"`
	Resources     []string       `json:"resources"`
	ResourceNames []string       `json:"resourceNames"`
	Location      ident.Location `json:"location"`
}

func rulesOf(rules []*rbac.Rule) []Rule {
	return lists.Map(rules, func(r *rbac.Rule) Rule {
		return Rule{Verbs: r.Verbs, APIGroups: r.APIGroups, Resources: r.Resources, ResourceNames: r.ResourceNames, Location: r.Location}
	})
}

// Roles yields the facts of each role that the input holds. Routes are costly to find, so wanted is asked first,
// about facts that lack them.
func (c Cluster) Roles(g *graph.Graph, wanted func(*Role) bool) iter.Seq[*Role] {
	return func(yield func(*Role) bool) {
		aggregatedInto, firstSteps := g.Roles().AggregatedInto(), g.RoleFirstSteps()
		for i := range c.Inventory.Roles {
			r := &c.Inventory.Roles[i]
			if r.ID.Namespace != "" && !c.Within(r.ID.Namespace) {
				continue
			}
			own := slices.DeleteFunc(slices.Clone(g.Roles().Rules(r.ID)), func(rule *rbac.Rule) bool { return rule.From != r.ID })
			f := &Role{About: c.about(r.ID, r.Location), Labels: r.Labels, Builtin: rbac.IsBootstrapRole(r.ID), Rules: rulesOf(own)}
			for _, id := range aggregatedInto[r.ID] {
				f.AggregatedInto = append(f.AggregatedInto, id.Name)
			}
			if !wanted(f) {
				continue
			}
			for _, step := range firstSteps(&rbac.Role{ID: r.ID, Rules: own}) {
				route := c.route(step)
				route.Location = step.Rule.Location
				f.Routes = append(f.Routes, route)
			}
			if !yield(f) {
				return
			}
		}
	}
}
