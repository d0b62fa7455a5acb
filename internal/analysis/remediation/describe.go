package remediation

import (
	"cmp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
	"secret-audit/internal/util/lists"
)

// describe puts an edit into words. It is made after some others, which may have changed its rule.
func (p *Planner) describe(earlier []edit, e edit, removes int) api.Change {
	const mostListed = 20
	cost := p.cost(e)
	c := api.Change{Action: e.action, Removes: removes, Addon: cost.addon.Name, Warning: cost.warning(), Use: p.useOf(e)}
	p.noteAddon(cost.addon)
	if through := p.throughAddon[e]; through != nil {
		c.Advice = "Its route goes through " + through.Title + ". To narrow what " + through.Title + " itself may do: " + through.Narrow
	}
	switch {
	case e.onBinding():
		p.describeBinding(&c, e)
		if e.action == revokeGrant {
			p.describeRevocation(&c, e)
		}
	case e.onRole():
		role := &p.inv.Roles[e.object]
		rules := role.Rules
		for _, before := range earlier {
			if before.onRole() && before.object == e.object {
				rules = before.rewrite(rules)
			}
		}
		c.Object, c.Owner, c.Affects = role.ID, role.Deployer(), p.index.holders(role.ID)
		describeRule(&c, rules[e.rule], e)
	default:
		p.describeSetting(&c, e)
	}
	c.AffectsCount, c.Affects = len(c.Affects), slices.Clone(c.Affects[:min(len(c.Affects), mostListed)])
	if more := len(c.AlsoTakes) - mostListed; more > 0 {
		c.AlsoTakes = append(c.AlsoTakes[:mostListed], english.Count(more, "more rule"))
	}
	return c
}

func (p *Planner) describeBinding(c *api.Change, e edit) {
	b, subject := &p.inv.Bindings[e.object], e.subject
	c.Object = b.ID
	c.Location = b.Location
	c.Owner = b.Deployer()
	c.Text = "remove " + subject.String() + " from its subjects"
	c.Affects = []ident.Subject{subject}
	where := ""
	if e.action == narrowBinding {
		const mostNamed = 8
		c.Namespaces = e.words()
		c.Text += ", and bind it to " + b.Role.String() + " only in " + english.Some(c.Namespaces, mostNamed)
		where = " elsewhere"
	}
	// A binding with thousands of subjects gives thousands of changes, which its own line must do for.
	const mostSearched = 200
	for _, entry := range b.Subjects[:min(len(b.Subjects), mostSearched)] {
		if named, _ := b.Identity(entry); named == subject {
			c.Location = cmp.Or(entry.Location, b.Location)
		}
	}
	for _, rule := range p.baseline.graph.Roles().Rules(b.Role) {
		if len(rule.Resources) > 0 {
			c.AlsoTakes = append(c.AlsoTakes, rights(rule.APIGroups, rule.Verbs, rule.Resources, rule.ResourceNames)+where)
		}
	}
}

func describeRule(c *api.Change, rule inventory.Rule, e edit) {
	c.Location = rule.Location
	whole := rights(rule.APIGroups, rule.Verbs, rule.Resources, rule.ResourceNames)
	switch e.action {
	case restrictNames:
		names := strings.ReplaceAll(e.word, "/", ", ")
		c.Text = "restrict its rule on secrets to the resourceNames " + names
		if len(without(rule.Resources, secrets)) > 0 {
			c.Text = "split secrets from the rule (" + whole + ") into a rule of its own, and restrict that to the resourceNames " + names
		}
		c.AlsoTakes = []string{rights(rule.APIGroups, rule.Verbs, []string{secrets}, nil) + " other than " + names}
		if slices.ContainsFunc(rule.Verbs, func(verb string) bool { return slices.Contains([]string{"list", "watch", "create", "*"}, verb) }) {
			c.AlsoTakes = append(c.AlsoTakes, "any list, watch or create of secrets that gives no name")
		}
		return
	case dropName:
		c.Text = "remove the name " + e.word
		c.AlsoTakes = []string{rights(rule.APIGroups, rule.Verbs, rule.Resources, []string{e.word})}
	case dropVerb:
		c.Text = "remove the verb " + e.word
		c.AlsoTakes = []string{rights(rule.APIGroups, []string{e.word}, rule.Resources, rule.ResourceNames)}
	case dropResource:
		c.Text = "remove the resource " + e.word
		c.AlsoTakes = []string{rights(rule.APIGroups, rule.Verbs, []string{e.word}, rule.ResourceNames)}
	}
	c.Text += " from the rule (" + whole + ")"
	e.rule = 0
	if isEmpty(e.rewrite([]inventory.Rule{rule})[0]) {
		c.Action = "drop-rule"
		c.Text = "remove the rule (" + whole + ")"
	}
}

func rights(groups, verbs, resources, names []string) string {
	list := func(words []string, all string) string {
		const mostNamed = 8
		if slices.Contains(words, "*") {
			return all
		}
		return english.Some(words, mostNamed)
	}
	text := list(verbs, "every verb") + " on " + list(resources, "every resource")
	if slices.Contains(resources, "*") && !slices.Contains(groups, "*") {
		named := lists.Map(groups, func(group string) string { return cmp.Or(group, "the core group") })
		text += " of " + list(named, "")
	}
	if len(names) > 0 {
		text += " named " + list(names, "*")
	}
	return text
}
