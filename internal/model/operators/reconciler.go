package operators

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// watcher is a running ServiceAccount that a role lets watch some kinds of a custom API group, by the group's name.
// A rule for every group does not count, or each administrator would be an operator. Nor do Kubernetes' own roles, since
// operators add their kinds to edit and view.
type watcher struct {
	account ident.Subject
	// workload is the first that runs as the account. It has only a namespace where the workloads there were not listed.
	workload inventory.Entry
	// named has, by custom API group, the grants whose roles name that group.
	named map[string][]grant
	// grants are all that it holds, through its groups too.
	grants []grant
}

// grant is some rules in a namespace or, where that is empty, in all.
type grant struct {
	namespace string
	rules     []*rbac.Rule
}

// places is a set of namespaces. ident.Any stands for all.
type places = sets.Set[string]

func placesOf(grants []grant, requests ...rbac.Request) places {
	found := places{}
	for _, g := range grants {
		role := rbac.Role{Rules: g.rules}
		switch {
		case !slices.ContainsFunc(requests, role.Allows):
		case g.namespace == "":
			return sets.New(ident.Any)
		default:
			found.Insert(g.namespace)
		}
	}
	return found
}

func within(a, b places) places {
	switch {
	case a.Has(ident.Any):
		return b
	case b.Has(ident.Any):
		return a
	}
	return a.Intersection(b)
}

// watches is where the account may watch a kind.
func (w *watcher) watches(kind *inventory.Resource) places {
	return placesOf(w.named[kind.Group], rbac.Request{Verb: "watch", Group: kind.Group, Resource: kind.Resource})
}

// reconciles reports whether the account may write the status or the finalizers of some kind of a group. Many operators
// have that right for only some of their kinds.
func (w *watcher) reconciles(group string) bool {
	isProgress := func(resource string) bool {
		return resource == ident.Any || strings.HasSuffix(resource, "/status") || strings.HasSuffix(resource, "/finalizers")
	}
	for _, g := range w.named[group] {
		for _, rule := range g.rules {
			if hasVerb(rule, "update", "patch") && slices.ContainsFunc(rule.Resources, isProgress) {
				return true
			}
		}
	}
	return false
}

func hasVerb(rule *rbac.Rule, verbs ...string) bool {
	return slices.ContainsFunc(rule.Verbs, func(verb string) bool { return verb == ident.Any || slices.Contains(verbs, verb) })
}

func isCustom(group string) bool { return !kinds.Type{Group: group}.Builtin() }

// rulesByGroup has a role's rules under each custom API group that they name.
func rulesByGroup(rules []*rbac.Rule) map[string][]*rbac.Rule {
	var named map[string][]*rbac.Rule
	for _, rule := range rules {
		for _, group := range rule.APIGroups {
			if !isCustom(group) {
				continue
			}
			if named == nil {
				named = map[string][]*rbac.Rule{}
			}
			named[group] = append(named[group], rule)
		}
	}
	return named
}

// watchers lists the running accounts whose own roles name a custom API group, in order.
func (in *inference) watchers() []*watcher {
	byAccount := map[ident.Subject]*watcher{}
	for i := range in.inv.Bindings {
		binding := &in.inv.Bindings[i]
		named := in.customRules(binding.Role)
		if len(named) == 0 || rbac.IsBootstrapRole(binding.Role) {
			continue
		}
		for _, account := range binding.Identities() {
			if account.Kind != ident.KindAccount {
				continue
			}
			if byAccount[account] == nil {
				byAccount[account] = &watcher{account: account, named: map[string][]grant{}}
			}
			for group, rules := range named {
				byAccount[account].named[group] = append(byAccount[account].named[group], grant{binding.ID.Namespace, rules})
			}
		}
	}
	if len(byAccount) == 0 {
		return nil
	}
	running := slices.SortedFunc(maps.Values(in.keepRunning(byAccount)), func(a, b *watcher) int { return a.account.Compare(b.account) })
	in.addGrants(running)
	return running
}

// customRules is rulesByGroup for a role, which thousands of bindings may name.
func (in *inference) customRules(role ident.Object) map[string][]*rbac.Rule {
	return in.named.Of(role, func() map[string][]*rbac.Rule { return rulesByGroup(in.roles.Rules(role)) })
}

// keepRunning keeps the accounts that a workload runs as, or may run as because their namespace's workloads were not listed.
func (in *inference) keepRunning(byAccount map[ident.Subject]*watcher) map[ident.Subject]*watcher {
	running := map[ident.Subject]*watcher{}
	for i := range in.inv.Workloads {
		workload := &in.inv.Workloads[i]
		account := workload.Account()
		if w := byAccount[account]; w != nil && running[account] == nil && !workload.Finished {
			w.workload = workload.Entry
			running[account] = w
		}
	}
	for account, w := range byAccount {
		if running[account] == nil && in.inv.Unseen(kinds.Deployment, account.Namespace) {
			w.workload.ID.Namespace = account.Namespace
			running[account] = w
		}
	}
	return running
}

func (in *inference) addGrants(watchers []*watcher) {
	holders := map[ident.Subject][]*watcher{}
	for _, w := range watchers {
		for _, subject := range append(w.account.ImpliedGroups(), w.account) {
			holders[subject] = append(holders[subject], w)
		}
	}
	for i := range in.inv.Bindings {
		binding := &in.inv.Bindings[i]
		for _, subject := range binding.Identities() {
			for _, w := range holders[subject] {
				w.grants = append(w.grants, grant{binding.ID.Namespace, in.roles.Rules(binding.Role)})
			}
		}
	}
}

// addCompanions counts as an operator's own the accounts that run beside its reconciler and work on the same API group,
// such as its webhook's.
func (in *inference) addCompanions(watchers []*watcher) {
	groupsIn := map[string][]string{}
	for _, w := range watchers {
		if group := in.Reconcilers[w.account]; group != "" {
			groupsIn[w.account.Namespace] = append(groupsIn[w.account.Namespace], group)
		}
	}
	for _, w := range watchers {
		for _, group := range groupsIn[w.account.Namespace] {
			if len(w.named[group]) > 0 && in.Reconcilers[w.account] == "" {
				in.Reconcilers[w.account] = group
			}
		}
	}
}
