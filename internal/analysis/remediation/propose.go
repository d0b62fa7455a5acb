package remediation

import (
	"slices"
	"strings"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/lists"
)

// chainRight is one right that a chain rests on.
type chainRight struct {
	*api.Right
	// holder is whom its binding names: the actor, or one of its groups.
	holder ident.Subject
	// inv is the inventory that the chain was found in.
	inv *inventory.Inventory
}

// editsOf lists the permitted edits that would break a chain, from its last step to its first.
//
// That is the order of blame. Where a team may enter an account, and that account has a stray binding into another team's
// namespace, the fault lies with the binding, and removing it serves all who may enter the account.
func (p *Planner) editsOf(s *state, chain *api.Access) []edit {
	var edits []edit
	for i := range slices.Backward(chain.Path) {
		step := &chain.Path[i]
		proposed := p.settingEdits(chain.Subject, step)
		for _, right := range step.Rights() {
			l := chainRight{Right: &right, holder: right.Grantee(right.Holder(step.Actor)), inv: s.inv}
			for _, e := range slices.Concat(p.bindingEdits(l), p.roleEdits(l)) {
				p.noteUse(e, l)
				proposed = append(proposed, e)
			}
		}
		slices.SortStableFunc(proposed, func(a, b edit) int { return p.cost(a).breadth - p.cost(b).breadth })
		for _, e := range proposed {
			if through := step.Through; through != nil && through.Cause == "" && through.Narrow != "" {
				p.throughAddon[e] = through
			}
			if p.permits(e) && !slices.ContainsFunc(edits, func(other edit) bool { return e.sameAs(other, p.inv) }) {
				edits = append(edits, e)
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return p.cost(a).compareHarm(p.cost(b)) })
	for _, e := range edits {
		if p.alternatives[e] == nil {
			p.alternatives[e] = edits
		}
	}
	return edits
}

func (p *Planner) bindingEdits(l chainRight) []edit {
	var edits []edit
	for _, i := range p.index.bindings[l.Binding] {
		b := &p.inv.Bindings[i]
		if rbac.IsBootstrapGrant(b, l.holder) || !slices.Contains(p.index.bySubject[l.holder], i) {
			continue
		}
		if b.Cloud != nil {
			edits = append(edits, p.revocation(boundSubject{i, l.holder}))
			continue
		}
		drop := edit{action: dropSubject, object: i, subject: l.holder}
		edits = append(edits, drop)
		// To keep the one namespace that was asked about would take nothing there, unless an audit log says what is needed.
		keep := p.namespacesToKeep(drop.boundSubject())
		keepsAsked := slices.Contains(keep, p.goal.Secrets.Namespace)
		if len(keep) > 0 && (l.holder != p.goal.Subject || !keepsAsked || p.record != nil) {
			edits = append(edits, edit{action: narrowBinding, object: i, subject: l.holder, word: strings.Join(keep, "/")})
		}
	}
	return edits
}

// namespacesToKeep lists where the subject of a ClusterRoleBinding is meant to have access or has used it.
func (p *Planner) namespacesToKeep(at boundSubject) []string {
	if p.inv.Bindings[at.binding].ID.Namespace != "" {
		return nil
	}
	return lists.SortedSet(slices.Concat(p.acceptedNamespaces(at), p.usedNamespaces(at)))
}

// acceptedNamespaces lists where the subject of a ClusterRoleBinding is meant to have access, and no RoleBinding does as much.
func (p *Planner) acceptedNamespaces(at boundSubject) []string {
	wide := &p.inv.Bindings[at.binding]
	served := map[string]bool{}
	for _, i := range p.index.bySubject[at.subject] {
		if b := &p.inv.Bindings[i]; b.Role == wide.Role || allowlist.IsEditor(b.Role) && (allowlist.IsEditor(wide.Role) || wide.Role == clusterAdmin) {
			served[b.ID.Namespace] = true
		}
	}
	needed := p.baseline.accepted(at.subject)
	if g := p.baseline.graph; at.subject == p.goal.Subject {
		for _, group := range g.AllGroupsOf(at.subject) {
			needed = needed.Minus(g.Reach(group, api.Direct))
		}
	}
	var keep []string
	for scope := range needed.Scopes(ident.Everything) {
		if scope.Namespace != ident.Any && !served[scope.Namespace] {
			keep = append(keep, scope.Namespace)
		}
	}
	return keep
}

func (p *Planner) roleEdits(l chainRight) []edit {
	if l.Rule == nil {
		return nil
	}
	var edits []edit
	for _, i := range p.index.roles[graph.RoleOfRule(l.Right)] {
		role := &l.inv.Roles[i]
		if !editable(role) {
			continue
		}
		// A rule that an edit has added is left as it is, so that no edit depends on another.
		for j := range p.inv.Roles[i].Rules {
			if rbac.Matches(&role.Rules[j].PolicyRule, graph.RequestOf(l.Right)) {
				edits = append(edits, p.ruleEdits(role, edit{object: i, rule: j}, graph.RequestOf(l.Right))...)
			}
		}
	}
	return edits
}

// editable is false for a role whose rules the server would write again, and for a cloud's.
func editable(role *inventory.Role) bool {
	return len(role.Selectors) == 0 && !rbac.IsBootstrapRole(role.ID) && role.ID.Kind != inventory.CloudRole
}

// ruleEdits makes none for a wildcard, which cannot lose one member.
func (p *Planner) ruleEdits(role *inventory.Role, at edit, request rbac.Request) []edit {
	var edits []edit
	rule := &role.Rules[at.rule]
	add := func(action, word string) {
		at.action = action
		at.word = word
		edits = append(edits, at)
	}
	spellsOut := func(words []string, word string) bool {
		return slices.Contains(words, word) && !slices.Contains(words, "*")
	}
	if request.Resource == secrets && len(rule.ResourceNames) == 0 && spellsOut(rule.Resources, secrets) {
		if names := p.namesToKeep(role.ID); len(names) > 0 && !slices.Contains(names, p.goal.Secrets.Name) {
			add(restrictNames, strings.Join(names, "/"))
		}
	}
	if spellsOut(rule.ResourceNames, request.Name) {
		add(dropName, request.Name)
	}
	if spellsOut(rule.Verbs, request.Verb) {
		add(dropVerb, request.Verb)
	}
	if spellsOut(rule.Resources, request.Resource) {
		add(dropResource, request.Resource)
	}
	return edits
}

// namesToKeep lists the Secrets that a role's holders are meant to read by name, have asked for by name, or name in their workloads.
// It is empty where that says nothing of some holder.
func (p *Planner) namesToKeep(role ident.Object) []string {
	const mostHolders = 20
	boundSubjects := p.index.boundSubjects(role)
	if len(boundSubjects) > mostHolders {
		return nil
	}
	var names []string
	for _, at := range boundSubjects {
		place := p.scopeOf(at)
		// Those names would stay open in every namespace, which an overlay cannot count.
		if p.overlays && place.Namespace == ident.Any {
			return nil
		}
		own := p.usedNames(at)
		for scope := range p.baseline.accepted(at.subject).Scopes(place) {
			if scope.Name != ident.Any {
				own = append(own, scope.Name)
			}
		}
		if at.subject.Kind == ident.KindAccount && ident.Glob(place.Namespace, at.subject.Namespace) {
			own = append(own, p.index.named[at.subject]...)
		} else if len(own) == 0 && p.record == nil {
			return nil
		}
		names = append(names, own...)
	}
	return lists.SortedSet(names)
}

// Verbs of one line give the same route.
var equivalentVerbs = [][]string{{"get", "list", "watch", "patch", "delete", "deletecollection"}, {"create", "update", "patch"}}

// leavesEquivalentVerb holds for dropping a verb where the rule has another that does as much.
func leavesEquivalentVerb(s *state, e edit) bool {
	if e.action != dropVerb {
		return false
	}
	rest := without(s.inv.Roles[e.object].Rules[e.rule].Verbs, e.word)
	return slices.ContainsFunc(equivalentVerbs, func(verbs []string) bool {
		return slices.Contains(verbs, e.word) && slices.ContainsFunc(rest, func(verb string) bool { return slices.Contains(verbs, verb) })
	})
}
