package installed

import (
	"maps"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// variant describes a copy of an object's fields to which an add-on's reader has added computed settings.
// An object has one for what is certain, and one for each doubt.
type variant struct {
	// condition is what must hold for the computed settings to be right.
	condition string
	// home, when set, is the namespace of the only controller that heeds the object.
	home string
}

// addVariant gives the routes a copy of an object's fields, with some computed settings.
func (a *addon) addVariant(of *inventory.AddonFields, computed map[string][]string, v variant) {
	fields := withValues(of, computed)
	if a.variants == nil {
		a.variants = map[*inventory.AddonFields]variant{}
	}
	a.variants[fields] = v
	kind := addons.KindOf(of.ID)
	a.objects[kind] = append(a.objects[kind], fields)
}

func withValues(of *inventory.AddonFields, values map[string][]string) *inventory.AddonFields {
	fields := *of
	fields.Values = map[string][]string{}
	maps.Copy(fields.Values, of.Values)
	maps.Copy(fields.Values, values)
	return &fields
}

func switchOf(on bool) []string {
	if on {
		return []string{addons.On}
	}
	return nil
}

// heedsObject is false where the site's object belongs to another install of the add-on.
func (s *site) heedsObject() bool {
	home := s.variants[s.object].home
	return home == "" || s.home == "" || home == s.home
}

// standIns are the objects of a repository from which an operator makes a case's controller, such as a FluxInstance.
// A cluster would hold the controller itself.
func (a *addon) standIns(in *addons.Case) []site {
	var found []site
	for _, fields := range a.unseen {
		if !fields.Observed && (in.Controller == "" || in.Controller == fields.Controller) {
			found = append(found, site{addon: a, in: in, home: fields.ID.Namespace, joined: fields, isStandIn: true})
		}
	}
	return found
}

// reachesUnseenController reports whether a target has the account of a controller that an object stands for.
// The input lacks that account's bindings too.
func (s *site) reachesUnseenController(target *RouteTarget) bool {
	if !s.isStandIn {
		return false
	}
	if target.Gives == addons.GivesAccounts {
		return target.Namespace == "" || target.Namespace == s.home
	}
	return slices.ContainsFunc(s.unseen, func(fields *inventory.AddonFields) bool {
		return target.Account == ident.Account(s.home, fields.Controller)
	})
}

// isLimited reports whether some object of a namespace, or of any for the empty one, has a setting.
func (s *site) isLimited(name, namespace string) bool {
	for _, kind := range s.Settings[name].Of {
		group, bare := kind.Split()
		if s.cluster.inv.Lacks(ident.Object{Group: group, Kind: bare, Namespace: namespace}) {
			return true
		}
		for _, fields := range s.objects[kind] {
			if len(fields.Values[name]) > 0 && (namespace == "" || namespace == fields.ID.Namespace) {
				return true
			}
		}
	}
	return false
}
