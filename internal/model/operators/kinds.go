package operators

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// customKinds lists, in order, the custom kinds that may exist, each with all that is known of its writer's choices.
// Where no server said which exist, that includes those which only an object or a bound role names.
func (in *inference) customKinds() []inventory.Resource {
	byResource := map[rbac.Request]inventory.Resource{}
	resourceOf := map[kinds.Type]string{}
	for _, kind := range in.inv.Resources {
		byResource[rbac.Request{Group: kind.Group, Resource: kind.Resource}] = kind
		resourceOf[kinds.Type{Group: kind.Group, Kind: kind.Kind}] = kind.Resource
	}
	for _, sampled := range in.inv.Sampled {
		key := rbac.Request{Group: sampled.Group, Resource: cmp.Or(resourceOf[kinds.Type{Group: sampled.Group, Kind: sampled.Kind}], sampled.Resource)}
		kind := cmp.Or(byResource[key], sampled)
		if !kind.Choices.Has(inventory.Described) {
			kind.Choices |= sampled.Choices
		}
		byResource[key] = kind
	}
	if in.inv.Version == "" {
		for named := range in.namedResources(func(*inventory.Binding) bool { return true }) {
			byResource[named] = cmp.Or(byResource[named], inventory.Resource{Group: named.Group, Resource: named.Resource})
		}
	}
	all := slices.SortedFunc(maps.Values(byResource), func(a, b inventory.Resource) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource))
	})
	// The audit reads some custom kinds as it does Kubernetes' own, such as OpenShift's Groups, and knows others for reports.
	return slices.DeleteFunc(all, func(kind inventory.Resource) bool {
		isBulk := kinds.Type{Group: kind.Group, Kind: kind.Kind}.Bulk()
		return !isCustom(kind.Group) || isBulk || kinds.ByResource(kind.Group, kind.Resource).Body != ""
	})
}

// namedResources holds the custom resources that the roles of some bindings let their holders write, by name.
func (in *inference) namedResources(counts func(*inventory.Binding) bool) sets.Set[rbac.Request] {
	roles := sets.New[ident.Object]()
	for i := range in.inv.Bindings {
		if binding := &in.inv.Bindings[i]; len(in.customRules(binding.Role)) > 0 && counts(binding) {
			roles.Insert(binding.Role)
		}
	}
	named := sets.New[rbac.Request]()
	for role := range roles {
		for group, rules := range in.customRules(role) {
			for _, rule := range rules {
				for _, resource := range rule.Resources {
					if hasVerb(rule, "create", "update", "patch") && !strings.ContainsAny(resource, "*/") {
						named.Insert(rbac.Request{Group: group, Resource: resource})
					}
				}
			}
		}
	}
	return named
}

// writtenByOthers names those of some kinds that a subject may write which is no controller. Controllers' roles name the
// kinds of many add-ons that are not installed.
func (in *inference) writtenByOthers(unjudged []*inventory.Resource, watchers []*watcher) []string {
	if len(unjudged) == 0 {
		return nil
	}
	controllers := sets.New[ident.Subject]()
	for _, w := range watchers {
		controllers.Insert(w.account)
	}
	written := in.namedResources(func(binding *inventory.Binding) bool {
		for _, subject := range binding.Identities() {
			if !controllers.Has(subject) && !rbac.IsBootstrapGrant(binding, subject) {
				return true
			}
		}
		return false
	})
	var names []string
	for _, kind := range unjudged {
		if request := (rbac.Request{Group: kind.Group, Resource: kind.Resource}); written.Has(request) {
			names = append(names, request.Qualified())
		}
	}
	return names
}
