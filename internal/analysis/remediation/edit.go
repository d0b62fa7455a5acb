package remediation

import (
	"slices"
	"strconv"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// The actions, from the narrowest.
const (
	changeSetting = api.ChangeSetting
	restrictNames = "restrict-names"
	dropName      = "drop-name"
	dropVerb      = "drop-verb"
	dropResource  = "drop-resource"
	narrowBinding = "narrow-binding"
	dropSubject   = "drop-subject"
	revokeGrant   = "revoke-grant"
)

// edit is one change. Indexes stay valid as edits add up, since a rule that is emptied keeps its place.
type edit struct {
	action string
	// object is an index of the inventory's Bindings or of its Roles.
	object, rule int
	subject      ident.Subject
	// word is the name, verb or resource to drop, or the names or namespaces to keep, joined by slashes, which no name has.
	// For changeSetting it is the cause of the route that closes.
	word string
}

// onBinding and onRole tell which list object is an index of. A setting has neither.
func (e edit) onBinding() bool {
	return e.action == dropSubject || e.action == narrowBinding || e.action == revokeGrant
}

func (e edit) onRole() bool { return !e.onBinding() && e.action != changeSetting }

func (e edit) words() []string { return strings.Split(e.word, "/") }

// sameAs also holds for two edits that both leave nothing of one rule, such as dropping its only verb and its only resource.
func (e edit) sameAs(other edit, inv *inventory.Inventory) bool {
	return e == other || e.object == other.object && e.rule == other.rule && e.dropsRule(inv) && other.dropsRule(inv)
}

func (e edit) dropsRule(inv *inventory.Inventory) bool {
	return e.onRole() && e.action != restrictNames && isEmpty(e.rewrite(inv.Roles[e.object].Rules)[e.rule])
}

// boundSubject is one subject's place in one binding.
type boundSubject struct {
	binding int
	subject ident.Subject
}

func (e edit) boundSubject() boundSubject { return boundSubject{e.object, e.subject} }

// boundSubjects lists the subjects that an edit takes out of bindings.
func (e edit) boundSubjects(inv *inventory.Inventory) []boundSubject {
	if e.action != revokeGrant {
		return []boundSubject{e.boundSubject()}
	}
	var all []boundSubject
	for i := range inv.Bindings {
		if sameGrant(&inv.Bindings[e.object], &inv.Bindings[i]) {
			all = append(all, boundSubject{i, e.subject})
		}
	}
	return all
}

// apply returns a copy of the inventory with the edits made. The bindings that they make come after the others.
func apply(inv *inventory.Inventory, edits []edit) *inventory.Inventory {
	if len(edits) == 0 {
		return inv
	}
	edited := *inv
	edited.Roles, edited.Bindings = slices.Clone(inv.Roles), slices.Clone(inv.Bindings)
	dropped, touched := map[boundSubject]bool{}, map[int]bool{}
	for _, e := range edits {
		switch {
		case e.onBinding():
			for _, at := range e.boundSubjects(inv) {
				dropped[at] = true
				touched[at.binding] = true
			}
		case e.onRole():
			edited.Roles[e.object].Rules = e.rewrite(edited.Roles[e.object].Rules)
		}
	}
	for i := range touched {
		b := &edited.Bindings[i]
		b.Subjects = slices.DeleteFunc(slices.Clone(b.Subjects), func(s inventory.Subject) bool {
			subject, _ := b.Identity(s)
			return dropped[boundSubject{i, subject}]
		})
	}
	edited.Bindings = append(edited.Bindings, madeBindings(inv, edits)...)
	return &edited
}

// madeBindings lists the RoleBindings that stand in for narrowed ClusterRoleBindings. Each takes the old name where that is free.
func madeBindings(inv *inventory.Inventory, edits []edit) []inventory.Binding {
	var made []inventory.Binding
	taken := map[ident.Object]bool{}
	for _, e := range edits {
		if e.action != narrowBinding {
			continue
		}
		wide := &inv.Bindings[e.object]
		at := slices.IndexFunc(wide.Subjects, func(s inventory.Subject) bool {
			subject, _ := wide.Identity(s)
			return subject == e.subject
		})
		for _, namespace := range e.words() {
			b := inventory.Binding{Role: wide.Role, Subjects: wide.Subjects[at : at+1]}
			b.Observed = wide.Observed
			b.ID = ident.Object{Kind: kinds.RoleBinding, Namespace: namespace, Name: wide.ID.Name}
			for n := 2; taken[b.ID] || len(inventory.Find(inv.Bindings, b.ID)) > 0; n++ {
				b.ID.Name = wide.ID.Name + "-" + strconv.Itoa(n)
			}
			taken[b.ID] = true
			made = append(made, b)
		}
	}
	return made
}

func without(words []string, word string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == word })
}

// rewrite returns a copy of a role's rules with the edit made.
func (e edit) rewrite(rules []inventory.Rule) []inventory.Rule {
	rules = slices.Clone(rules)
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
		named.APIGroups, named.Resources, named.ResourceNames = []string{""}, []string{secrets}, e.words()
		rule.Resources = without(rule.Resources, secrets)
		return append(rules, named)
	}
	return rules
}

const secrets = "secrets"

func isEmpty(rule inventory.Rule) bool {
	return len(rule.Verbs) == 0 || len(rule.Resources)+len(rule.NonResourceURLs) == 0
}
