// Package remedy finds the fewest changes to bindings, roles and add-ons' settings that cut an
// exposure. It judges a change by building the graph again with the change made.
package remedy

import (
	"slices"
	"strings"

	"secret-audit/internal/ident"
	"secret-audit/internal/inventory"
	"secret-audit/internal/result"
)

// The actions, from the narrowest.
const (
	changeSetting = result.ChangeSetting
	restrictNames = "restrict-names"
	dropName      = "drop-name"
	dropVerb      = "drop-verb"
	dropResource  = "drop-resource"
	dropSubject   = "drop-subject"
)

// edit is one change. Indexes stay valid as edits add up, since a rule that is emptied keeps its place.
type edit struct {
	action string
	// object is an index of the inventory's Bindings for dropSubject, and else of its Roles.
	object, rule int
	subject      ident.Subject
	// word is the name, verb or resource to drop, or the names to keep, joined by slashes, which no name has.
	// For changeSetting it is the cause of the route that closes.
	word string
}

// apply returns a copy of the inventory with the edits made.
func apply(inv *inventory.Inventory, edits []edit) *inventory.Inventory {
	if len(edits) == 0 {
		return inv
	}
	edited := *inv
	edited.Roles, edited.Bindings = slices.Clone(inv.Roles), slices.Clone(inv.Bindings)
	dropped, touched := map[edit]bool{}, map[int]bool{}
	for _, e := range edits {
		if e.action == changeSetting {
			continue // The graph is told of it.
		}
		if e.action == dropSubject {
			dropped[e] = true
			touched[e.object] = true
		} else if role := &edited.Roles[e.object]; e.rule < len(role.Rules) {
			role.Rules = e.rewrite(slices.Clone(role.Rules))
		}
	}
	for i := range touched {
		b := &edited.Bindings[i]
		b.Subjects = slices.DeleteFunc(slices.Clone(b.Subjects), func(s inventory.Subject) bool {
			subject, _ := b.Identity(s)
			return dropped[edit{action: dropSubject, object: i, subject: subject}]
		})
	}
	return &edited
}

func without(words []string, word string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == word })
}

func (e edit) rewrite(rules []inventory.Rule) []inventory.Rule {
	rule := &rules[e.rule]
	switch e.action {
	case dropVerb:
		rule.Verbs = without(rule.Verbs, e.word)
	case dropResource:
		rule.Resources = without(rule.Resources, e.word)
	case dropName:
		// A rule with no names left would cover every name.
		rule.ResourceNames = without(rule.ResourceNames, e.word)
		if len(rule.ResourceNames) == 0 {
			rule.Verbs = nil
		}
	case restrictNames:
		if !slices.Contains(rule.Resources, secrets) {
			break
		}
		named := *rule
		named.APIGroups, named.Resources, named.ResourceNames = []string{""}, []string{secrets}, strings.Split(e.word, "/")
		rule.Resources = without(rule.Resources, secrets)
		return append(rules, named)
	}
	return rules
}

const secrets = "secrets"

func isEmpty(rule inventory.Rule) bool {
	return len(rule.Verbs) == 0 || len(rule.Resources)+len(rule.NonResourceURLs) == 0
}
