package operators

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// route is what writing a kind gives. The rights of the kind's reconciler bound it.
type route struct {
	gives addons.Effect
	// byPod is set where a pod takes what is given, and the reconciler does not.
	byPod bool
	// writtenIn is where the object must be written.
	writtenIn places
	// leadsTo is where the pods, accounts or Secrets are. It is nil for the written object's namespace.
	leadsTo places
	// condition is empty for a certain route.
	condition string
}

// abilities says where an account that watches a kind may do what.
type abilities struct {
	watches places
	// createsPods is for pods and workloads, and delegatesPods for another operator's kinds that become pods.
	createsPods, delegatesPods places
	readsSecrets               places
	// usesAccounts is for tokens and impersonation.
	usesAccounts places
}

var workloadRequests = func() (requests []rbac.Request) {
	for row := range kinds.Rows() {
		if row.HasPods() {
			requests = append(requests, rbac.Request{Verb: "create", Group: row.Group, Resource: row.Resource})
		}
	}
	return requests
}()

func (in *inference) abilitiesOf(w *watcher, kind *inventory.Resource) abilities {
	otherOperators := slices.DeleteFunc(slices.Clone(in.podKinds), func(r rbac.Request) bool { return r.Group == kind.Group })
	return abilities{
		watches:       w.watches(kind),
		createsPods:   placesOf(w.grants, workloadRequests...),
		delegatesPods: placesOf(w.grants, otherOperators...),
		readsSecrets:  placesOf(w.grants, rbac.Request{Verb: "get", Resource: "secrets"}, rbac.Request{Verb: "list", Resource: "secrets"}),
		usesAccounts: placesOf(w.grants,
			rbac.Request{Verb: "create", Resource: "serviceaccounts/token"},
			rbac.Request{Verb: "impersonate", Resource: "serviceaccounts"},
		),
	}
}

// where bounds a route by a right of the reconciler. The route of a namespaced kind stays in the written object's
// namespace. That of a cluster-scoped kind may lead wherever the right holds, and the schema does not say where.
func (a abilities) where(kind *inventory.Resource, right places, gives addons.Effect, condition string) route {
	if !kind.ClusterScoped {
		return route{gives: gives, writtenIn: within(a.watches, right), condition: condition}
	}
	if condition == "" {
		condition = "the operator puts the pods in that namespace"
	}
	return route{gives: gives, writtenIn: sets.New(ident.Any), leadsTo: right, condition: condition}
}

// podRoutes need no right to Secrets, since a kubelet fetches those. They give what a pod gives, and not the reconciler's own rights.
func podRoutes(kind *inventory.Resource, a abilities) []route {
	var routes []route
	add := func(right places, gives addons.Effect, condition string) {
		r := a.where(kind, right, gives, condition)
		r.byPod = true
		routes = append(routes, r)
	}
	switch choices := kind.Choices; {
	case choices.Has(inventory.ChoosesPodSecrets) && choices.Has(inventory.ChoosesPodAccount):
		add(a.createsPods, addons.GivesPods, "")
	case choices.Has(inventory.ChoosesPodSecrets):
		add(a.createsPods, addons.GivesSecrets, "")
		add(a.createsPods, addons.GivesPods, "the writer can also pick or use the pods' ServiceAccount")
	case choices.Has(inventory.ChoosesPodAccount):
		add(a.createsPods, addons.GivesAccounts, "")
		add(a.createsPods, addons.GivesPods, "the writer can also put a Secret into the pods")
	case choices.Has(inventory.MayChoosePods):
		add(a.createsPods, addons.GivesPods, "the writer's fields end up in a pod, which the schema does not show")
	case !choices.Has(inventory.Described):
		add(a.createsPods, addons.GivesPods, "the writer chooses its pods, which no schema in the input shows")
	}
	if kind.Choices.Has(inventory.PodChoices) && !a.createsPods.Has(ident.Any) {
		add(a.delegatesPods, addons.GivesPods, "it has another operator make the pods")
	}
	if kind.Choices.Has(inventory.ChoosesManifests) && len(a.createsPods) > 0 {
		routes = append(routes, route{gives: addons.GivesController, writtenIn: a.watches, condition: "it applies the writer's manifests with its own rights"})
	}
	return routes
}

// secretRoutes are those on which the reconciler itself reads a Secret or gets a token. All are conditional, since a
// schema shows that something is named, and not what becomes of it.
func secretRoutes(kind *inventory.Resource, a abilities) []route {
	var routes []route
	choices := kind.Choices
	if choices.Has(inventory.ChoosesForeignSecret) {
		const condition = "it takes a Secret from the namespace that the writer names, and hands it on"
		routes = append(routes, route{gives: addons.GivesSecrets, writtenIn: a.watches, leadsTo: a.readsSecrets, condition: condition})
	}
	switch {
	case choices.Has(inventory.ChoosesSecretAndAddress):
		routes = append(routes, a.where(kind, a.readsSecrets, addons.GivesSecrets, "it sends the Secret that the writer names to the writer's address"))
	case !choices.Has(inventory.Described):
		routes = append(routes, a.where(kind, a.readsSecrets, addons.GivesSecrets, "the writer can have it hand on a Secret, which no schema in the input shows"))
	}
	if choices.Has(inventory.ChoosesAccount) {
		routes = append(routes, a.where(kind, a.usesAccounts, addons.GivesAccounts, "it acts for the writer as the ServiceAccount that the writer names"))
	}
	return routes
}

// routesWithoutReconciler is for a kind whose operator is installed from elsewhere, or runs as an administrator.
func routesWithoutReconciler(kind *inventory.Resource) []route {
	everywhere := sets.New(ident.Any)
	switch choices := kind.Choices; {
	case choices.Has(inventory.PodChoices | inventory.ChoosesManifests):
		return []route{{gives: addons.GivesPods, writtenIn: everywhere, condition: "it may create pods there"}}
	case choices.Has(inventory.ChoosesSecretAndAddress | inventory.ChoosesForeignSecret):
		return []route{{gives: addons.GivesSecrets, writtenIn: everywhere, condition: "it hands on the Secret that the writer names"}}
	}
	return nil
}
