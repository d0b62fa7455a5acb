package remediation

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// floor is a state's graph without all that any permitted edit could take. No plan cuts what is reached there, so the
// search need not follow it. Where a thousand teams may enter one CI account that deploys to them all, that is everything.
func (p *Planner) floor(s *state) *graph.Graph {
	if s.floor == nil {
		s.floor = s.graph.Without(&allPermittedEdits{Planner: p, state: s})
	}
	return s.floor
}

// allPermittedEdits blocks whatever some permitted edit removes.
type allPermittedEdits struct {
	*Planner
	state *state
	// places holds an edit with no action for each rule of the graph.
	places map[*inventory.Rule]edit
}

func (c *allPermittedEdits) Grant(binding *inventory.Binding, holder ident.Subject) bool {
	return slices.ContainsFunc(c.bindingEdits(chainRight{Right: &api.Right{Binding: binding.ID}, holder: holder}), c.permits)
}

func (c *allPermittedEdits) Right(rule *inventory.Rule, request rbac.Request) bool {
	if c.places == nil {
		c.places = map[*inventory.Rule]edit{}
		built := c.state.graph.Inventory()
		for i := range c.inv.Roles {
			for j := range c.inv.Roles[i].Rules {
				c.places[&built.Roles[i].Rules[j]] = edit{object: i, rule: j}
			}
		}
	}
	at, known := c.places[rule]
	if !known {
		return !rbac.Matches(&rule.PolicyRule, request)
	}
	role := &c.state.inv.Roles[at.object]
	return !rbac.Matches(&role.Rules[at.rule].PolicyRule, request) || editable(role) && slices.ContainsFunc(c.ruleEdits(role, at, request), c.permits)
}

func (*allPermittedEdits) Setting(cause string) bool { return cause != "" }
