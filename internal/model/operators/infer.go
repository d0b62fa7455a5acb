package operators

import (
	"cmp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// Inferred is what an inventory shows of the operators that have no data file.
type Inferred struct {
	Operators []*Operator
	// Reconcilers has, for each ServiceAccount that reconciles custom kinds, and for its companions, the first of their API groups.
	// Anyone who writes roles can imitate one, so this may order a report, and must decide nothing.
	Reconcilers map[ident.Subject]string
	// Unjudged names the custom resources that somebody may write, of which the input has neither a schema nor a reconciler.
	Unjudged []string
}

// Operator is a description, as a data file would give it, of what one account does with the kinds of one API group.
type Operator struct {
	*addons.Addon
	// Controller is the workload that does it. It is nil where the input shows none.
	Controller *inventory.AddonFields
}

type inference struct {
	inv   *inventory.Inventory
	roles rbac.Roles
	// named caches customRules.
	named cache.Map[ident.Object, map[string][]*rbac.Rule]
	// described holds the resources and the groups that data files speak for. A group has no Resource.
	described sets.Set[rbac.Request]
	// podKinds are the custom kinds whose objects become pods.
	podKinds  []rbac.Request
	operators map[operatorKey]*Operator
	Inferred
}

type operatorKey struct {
	group   string
	account ident.Subject
}

// Infer describes the operators of an inventory. The add-ons of the catalogue keep the kinds that they name.
func Infer(inv *inventory.Inventory, roles rbac.Roles, catalogue []*addons.Addon) Inferred {
	in := &inference{
		inv:       inv,
		roles:     roles,
		described: describedBy(catalogue),
		operators: map[operatorKey]*Operator{},
	}
	in.Reconcilers = map[ident.Subject]string{}
	watchers := in.watchers()
	all := in.customKinds()
	for i := range all {
		if all[i].Choices.Has(inventory.PodChoices) {
			in.podKinds = append(in.podKinds, rbac.Request{Verb: "create", Group: all[i].Group, Resource: all[i].Resource})
		}
	}
	var unjudged []*inventory.Resource
	for i := range all {
		if !in.judge(&all[i], watchers) {
			unjudged = append(unjudged, &all[i])
		}
	}
	in.addCompanions(watchers)
	in.Unjudged = in.writtenByOthers(unjudged, watchers)
	return in.Inferred
}

func describedBy(catalogue []*addons.Addon) sets.Set[rbac.Request] {
	described := sets.New[rbac.Request]()
	for _, addon := range catalogue {
		for i := range addon.Routes {
			route := &addon.Routes[i]
			described.Insert(rbac.Request{Group: route.Group})
			for _, written := range route.Written() {
				described.Insert(rbac.Request{Group: route.Group, Resource: written.Resource})
			}
		}
	}
	return described
}

// judge adds the routes of a kind. It reports false where the input shows too little to tell whether there are any.
func (in *inference) judge(kind *inventory.Resource, watchers []*watcher) bool {
	watching := lists.Filter(watchers, func(w *watcher) bool { return len(w.watches(kind)) > 0 })
	reconcilers := lists.Filter(watching, func(w *watcher) bool { return w.reconciles(kind.Group) })
	for _, w := range reconcilers {
		in.Reconcilers[w.account] = cmp.Or(in.Reconcilers[w.account], kind.Group)
	}
	if in.described.HasAny(rbac.Request{Group: kind.Group, Resource: kind.Resource}, rbac.Request{Group: kind.Group, Resource: guessResource(kind)}) {
		return true
	}
	if in.described.Has(rbac.Request{Group: kind.Group}) {
		// The data file has weighed what its kinds do with Secrets. Pods are still looked for, since add-ons share groups and gain kinds.
		kind.Choices = kind.Choices&(inventory.ChoosesPodSecrets|inventory.ChoosesPodAccount) | inventory.Described
	}
	for _, w := range reconcilers {
		may := in.abilitiesOf(w, kind)
		in.addRoutes(kind, w, slices.Concat(podRoutes(kind, may), secretRoutes(kind, may)))
	}
	if len(reconcilers) > 0 {
		return true
	}
	// An account that only watches the kind may be its reconciler, or a monitor. So it can open a route, and closes none.
	for _, w := range watching {
		if kind.Choices.Has(inventory.ChoosesForeignSecret | inventory.ChoosesSecretAndAddress) {
			in.addRoutes(kind, w, secretRoutes(kind, in.abilitiesOf(w, kind)))
		}
	}
	in.addRoutes(kind, nil, routesWithoutReconciler(kind))
	return kind.Choices != 0
}

// guessResource is the resource that a description means when it names the kind.
func guessResource(kind *inventory.Resource) string {
	return kinds.Type{Group: kind.Group, Kind: kind.Kind}.GuessResource()
}

// addRoutes adds routes to the description of an account, which is nil for an operator that the input does not show.
func (in *inference) addRoutes(kind *inventory.Resource, w *watcher, routes []route) {
	for _, r := range routes {
		if len(r.writtenIn) == 0 || r.leadsTo != nil && len(r.leadsTo) == 0 {
			continue
		}
		operator := in.operator(kind.Group, w)
		described := addons.Route{Group: kind.Group, ClusterScoped: kind.ClusterScoped, Gives: r.gives, ByPod: r.byPod, If: r.condition}
		if guessResource(kind) == kind.Resource {
			described.Kinds = []string{kind.Kind}
		} else {
			described.Resources = []string{kind.Resource}
		}
		if !r.writtenIn.Has(ident.Any) {
			described.When = []addons.Clause{addons.Clause(operator.setting(r.writtenIn))}
		}
		if r.leadsTo != nil {
			described.At = operator.setting(r.leadsTo)
		}
		operator.Routes = append(operator.Routes, described)
	}
}

func (in *inference) operator(group string, w *watcher) *Operator {
	key := operatorKey{group: group}
	if w != nil {
		key.account = w.account
	}
	if known := in.operators[key]; known != nil {
		return known
	}
	operator := &Operator{Addon: &addons.Addon{Name: group, Title: "the operator of " + group, Declared: true, Settings: map[string]addons.Setting{}}}
	if w != nil {
		operator.Title = "the operator " + w.account.Namespace + "/" + w.account.Name
		operator.Controller = &inventory.AddonFields{
			Entry:      w.workload,
			Addon:      group,
			Controller: "reconciler",
			Account:    w.account.Name,
			Values:     map[string][]string{},
		}
	}
	in.operators[key] = operator
	in.Operators = append(in.Operators, operator)
	return operator
}

// setting gives the operator a list of namespaces, as if its controller had a flag for them, and returns the list's name.
func (o *Operator) setting(namespaces places) string {
	name := "namespaces" + strconv.Itoa(len(o.Settings))
	o.Settings[name] = addons.Setting{}
	o.Controller.Values[name] = sets.List(namespaces)
	return name
}
