package installed

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// Route is a route of a description, for one resource or one subject, with the places where it may be open.
type Route struct {
	*addons.Route
	addons.Written
	// Subject is set in place of a resource.
	Subject ident.Subject
	sites   []site
}

// RouteTarget is where a route leads.
type RouteTarget struct {
	Gives addons.Effect
	// Namespace is that of the accounts, pods or Secrets, and is empty for all. Name is set for one Secret.
	Namespace, Name string
	// Account is the one that is given, or that must be able to read the Secrets. It may be empty for the latter.
	Account ident.Subject
	// Controller is the account that must have the route's Needs, where the input shows it.
	Controller ident.Subject
	// Written is the one object that must be written, where the route needs a certain one.
	Written ident.Object
	// Store is the outside store whose Secrets are given.
	Store ident.Object
	// MetBy has an entry for each of the route's MetBy, or is nil where the input does not show them.
	MetBy []NeededRight
	// Condition is empty where the input shows that the route is open.
	Condition string
	Through   *api.Through
}

// Routes lists the routes of the add-ons of which the input shows some sign. Otherwise every wildcard would match them all.
// before is the cluster that this one is compared with, or nil.
func (c *Cluster) Routes(before *Cluster) []*Route {
	var all []*Route
	for _, a := range c.addons {
		for i := range a.Routes {
			r := &a.Routes[i]
			sites := slices.DeleteFunc(slices.Collect(a.sites(&r.Case)), func(s site) bool { return !s.showsAddon(r) || s.ruledOut(r) })
			if r.OnChange {
				closed := before.closedFor(a.Name, r)
				sites = slices.DeleteFunc(sites, func(s site) bool { return !closed[s.object.ID] })
			}
			for j := range sites {
				sites[j].shown = sites[j].shown || a.InServer && slices.Contains(c.inv.APIGroups, r.Group)
			}
			sites = perWrittenName(r, sites)
			for _, written := range r.Written() {
				if len(sites) > 0 && c.mayServe(r.Group, written.Resource) {
					all = append(all, &Route{Route: r, Written: written, sites: sites})
				}
			}
			if r.Who != "" {
				all = append(all, logins(r, sites)...)
			}
		}
	}
	return all
}

// perWrittenName repeats each site for the names that a route's Only lists there, and drops a site that has none.
func perWrittenName(r *addons.Route, sites []site) []site {
	if r.Only.Name == "" {
		return sites
	}
	var all []site
	for _, s := range sites {
		for _, name := range s.values(r.Only.Name) {
			s.writtenName = name
			all = append(all, s)
		}
	}
	return all
}

// closedFor says, for each object of a route's Each, whether the route is closed there. A nil Cluster has no objects.
func (c *Cluster) closedFor(name string, r *addons.Route) map[ident.Object]bool {
	if c == nil {
		return nil
	}
	closed := map[ident.Object]bool{}
	a := c.addons[slices.IndexFunc(c.addons, func(a *addon) bool { return a.Name == name })]
	for s := range a.sites(&r.Case) {
		closed[s.object.ID] = closed[s.object.ID] || s.holds("") == inventory.No
	}
	return closed
}

func (s *site) showsAddon(r *addons.Route) bool {
	custom := r.Who == "" && kinds.Type{Group: r.Group}.ShownGroup() != ""
	return s.shown || s.object != nil || s.Declared && r.Who == "" || custom && s.cluster.named[r.Group]
}

func (s *site) ruledOut(r *addons.Route) bool {
	return slices.ContainsFunc(s.objectsOf(r.Unless.Kind), func(o *inventory.AddonFields) bool { return o.ID.Name == cmp.Or(r.Unless.Name, o.ID.Name) })
}

// mayServe is false for a resource that a server lacks although it has the group, which several add-ons may share.
func (c *Cluster) mayServe(group, resource string) bool {
	resource, _, _ = strings.Cut(resource, "/")
	hasGroup := false
	for _, served := range c.inv.Resources {
		if served.Group == group && served.Resource == resource {
			return true
		}
		hasGroup = hasGroup || served.Group == group
	}
	return !hasGroup || c.inv.Version == ""
}

// Open lists where the route leads from a right in a namespace and to a name, either of which is empty for all.
// namespaces are those of the cluster.
func (r *Route) Open(namespace, name string, namespaces []string) []RouteTarget {
	var all []RouteTarget
	for i := range r.sites {
		s := &r.sites[i]
		if !s.writes(r, name) {
			continue
		}
		surest := s.holds(namespace)
		all = append(all, s.open(r, namespace, surest, namespaces)...)
		if namespace != "" || surest == inventory.Yes || r.ClusterScoped {
			continue
		}
		local := r.At == "" && slices.Contains([]addons.Effect{addons.GivesAccounts, addons.GivesPods, addons.GivesSecrets, addons.GivesVariables}, r.Gives)
		for _, ns := range namespaces {
			got := s.holds(ns)
			if got > surest {
				all = append(all, s.open(r, ns, got, namespaces)...)
			}
			// Where every namespace leads to the same place, one is enough.
			if !local {
				surest = max(surest, got)
			}
		}
	}
	return all
}

// writes reports whether a right to a name covers the one object that the route may need.
func (s *site) writes(r *Route, name string) bool {
	if kind := s.one(r.Only.Kind); r.Only.Kind != "" && kind != r.Kind && kind != addons.Unknown {
		return false
	}
	wanted := scopeOf(s.writtenName, "").Name
	return r.Only.Name == "" || wanted != "" && (name == "" || name == wanted || wanted == addons.Unknown)
}

func (s *site) open(r *Route, namespace string, holds inventory.Answer, namespaces []string) []RouteTarget {
	if holds == inventory.No {
		return nil
	}
	target := RouteTarget{Gives: r.Gives, Namespace: namespace, MetBy: s.neededRights(r), Through: s.through(r.Words)}
	target.Through.Kind = r.Kind
	target.Through.ClusterScoped = r.ClusterScoped
	target.Through.Pods = r.Gives == addons.GivesPods || r.ByPod
	unknownObject := s.writtenName == addons.Unknown || s.one(r.Only.Kind) == addons.Unknown
	if r.Only.Name != "" && !unknownObject {
		written := scopeOf(s.writtenName, namespace)
		target.Written = ident.Object{Group: kinds.Type{Group: r.Group}.ShownGroup(), Kind: r.Kind, Namespace: written.Namespace, Name: written.Name}
	}
	if s.controller != nil {
		target.Controller = ident.Account(s.home, s.controller.Account)
	}
	var conditions []string
	if !s.shown {
		conditions = append(conditions, s.Title+" is installed")
	}
	if holds == inventory.Unknown {
		conditions = append(conditions, cmp.Or(target.Through.Opens, s.Title+" watches that namespace")+s.whyUnknown(namespace))
		target.Through.Opens = ""
	}
	if unknownObject && s.shown {
		conditions = append(conditions, "it is the one that "+s.Title+" reads"+s.because(r.Only.Name, r.Only.Kind))
	}
	if !s.fillTarget(r, &target) {
		conditions = append(conditions, "the ServiceAccount that "+s.Title+" uses for it may read them"+s.because(r.Account, r.AccountIn))
	}
	if s.reachesUnseenController(&target) {
		target.Gives = addons.GivesCluster
	}
	if condition := s.variants[s.object].condition; condition != "" {
		conditions = append(conditions, s.say(condition))
	}
	if r.If != "" && (r.IfSet == "" || s.isLimited(r.IfSet, namespace)) {
		conditions = append(conditions, s.say(r.If))
	}
	target.Condition = allOf(conditions...)
	targets := []RouteTarget{target}
	if r.At != "" {
		targets = s.spread(target, r.At, namespaces)
	}
	if r.Secret != "" {
		targets = s.eachNamed(targets, r.Secret)
	}
	return targets
}

// fillTarget fills in the account or Secret that a route leads to, and reports whether the input shows it.
func (s *site) fillTarget(r *Route, target *RouteTarget) bool {
	name, namespace := s.one(r.Account), s.one(r.AccountIn)
	if s.object != nil {
		namespace = cmp.Or(namespace, s.object.ID.Namespace)
	}
	namespace = cmp.Or(namespace, target.Namespace)
	known := name != addons.Unknown && namespace != addons.Unknown && namespace != ""
	switch {
	case r.Gives == addons.GivesStored:
		target.Store = s.object.ID
	case r.Gives == addons.GivesObject:
		target.Gives = addons.GivesSecrets
		target.Namespace = s.object.ID.Namespace
		target.Name = s.object.ID.Name
	case name != "" && known:
		target.Account = ident.Account(namespace, name)
	case r.Gives == addons.GivesSecrets:
		return r.Account == ""
	case r.Gives == addons.GivesController, r.Gives == addons.GivesAccount:
		target.Gives = addons.GivesAccount
		target.Account = target.Controller
		if s.controller == nil {
			target.Gives = addons.GivesCluster
		}
		return name == ""
	}
	return true
}

// spread repeats a target for each namespace that a setting lists.
func (s *site) spread(target RouteTarget, setting string, namespaces []string) []RouteTarget {
	form, items := s.Settings[setting].As, s.values(setting)
	everywhere := s.admits(form, items, "")
	target.Namespace = ""
	if everywhere == inventory.Yes {
		return []RouteTarget{target}
	}
	unsure := target
	unsure.Condition = allOf(target.Condition, s.Title+" is set to take them from that namespace"+s.because(setting))
	var all []RouteTarget
	if everywhere == inventory.Unknown {
		all = append(all, unsure)
	}
	// A namespace that is named counts, though the input may hold nothing of it.
	named := lists.Filter(items, func(item string) bool { return len(validation.IsDNS1123Label(item)) == 0 })
	for _, namespace := range lists.SortedSet(slices.Concat(namespaces, named)) {
		target.Namespace = namespace
		unsure.Namespace = namespace
		if admitted := s.admits(form, items, namespace); admitted == inventory.Yes {
			all = append(all, target)
		} else if admitted > everywhere {
			all = append(all, unsure)
		}
	}
	return all
}
