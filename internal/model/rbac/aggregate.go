package rbac

import (
	"reflect"
	"slices"

	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// aggregator does the work of Kubernetes' aggregation controller, and keeps each rule's origin.
type aggregator struct {
	clusterRoles []*inventory.Role
	// unapplied holds the roles that the input defines and that no server has seen yet.
	unapplied   map[*inventory.Role]bool
	selections  cache.Map[*inventory.Role, []*inventory.Role]
	reaggregate bool
}

func newAggregator(defined []*inventory.Role, reaggregate bool) *aggregator {
	a := &aggregator{unapplied: map[*inventory.Role]bool{}, reaggregate: reaggregate}
	for _, r := range defined {
		a.add(r)
		if !r.Observed && r.ID.Kind == kinds.ClusterRole {
			a.unapplied[r] = true
		}
	}
	return a
}

func (a *aggregator) add(r *inventory.Role) {
	if r.ID.Kind == kinds.ClusterRole {
		a.clusterRoles = append(a.clusterRoles, r)
	}
}

// effective is a role's rules after aggregation, each with the role that it comes from.
func (a *aggregator) effective(r *inventory.Role) []*Rule {
	if len(r.Selectors) == 0 {
		return ownRules(r)
	}
	var gathered, unapplied []*Rule
	for _, from := range a.sources(r, map[*inventory.Role]bool{r: true}) {
		rules := ownRules(from)
		gathered = append(gathered, rules...)
		if a.unapplied[from] {
			unapplied = append(unapplied, rules...)
		}
	}
	switch {
	case r.Observed && !a.reaggregate:
		// The server decides by the rules that are stored, whether or not its controller is up to date.
		applied := slices.DeleteFunc(gathered, func(rule *Rule) bool { return slices.Contains(unapplied, rule) })
		return append(withOrigins(ownRules(r), applied), unapplied...)
	case len(a.selected(r)) == 0:
		return ownRules(r)
	}
	return gathered
}

// withOrigins replaces each stored rule by the equal ones of the roles that it was copied from.
func withOrigins(stored, origins []*Rule) []*Rule {
	var rules []*Rule
	for _, own := range stored {
		before := len(rules)
		for _, origin := range origins {
			if reflect.DeepEqual(origin.PolicyRule, own.PolicyRule) {
				rules = append(rules, origin)
			}
		}
		if len(rules) == before {
			rules = append(rules, own)
		}
	}
	return rules
}

// sources lists the roles whose own rules reach r, through any number of aggregated roles.
func (a *aggregator) sources(r *inventory.Role, seen map[*inventory.Role]bool) []*inventory.Role {
	var found []*inventory.Role
	for _, from := range a.selected(r) {
		if seen[from] {
			continue
		}
		seen[from] = true
		if len(a.selected(from)) == 0 {
			found = append(found, from)
		} else {
			found = append(found, a.sources(from, seen)...)
		}
	}
	return found
}

func (a *aggregator) selected(r *inventory.Role) []*inventory.Role {
	if len(r.Selectors) == 0 {
		return nil
	}
	return a.selections.Of(r, func() []*inventory.Role {
		return lists.Filter(a.clusterRoles, func(other *inventory.Role) bool { return other.ID != r.ID && r.MayAggregate(other) })
	})
}
