package installed

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/operators"
	"secret-audit/internal/util/lists"
)

// Cluster is the add-ons of one inventory.
type Cluster struct {
	inv    *inventory.Inventory
	addons []*addon
	// named holds the custom API groups that a role names or an object has.
	named    map[string]bool
	inferred operators.Inferred
}

// addon is a description with what was read for it.
type addon struct {
	*addons.Addon
	cluster *Cluster
	// workloads holds its controllers and their companions, and objects the rest, by kind.
	workloads []*inventory.AddonFields
	objects   map[addons.Kind][]*inventory.AddonFields
	// unseen holds the controllers that an object stands for, and variants describes the objects with computed settings.
	unseen   []*inventory.AddonFields
	variants map[*inventory.AddonFields]variant
}

// In finds the built-in add-ons, and a user's own, in an inventory.
func In(inv *inventory.Inventory, own []*addons.Addon) *Cluster {
	c := &Cluster{inv: inv, named: map[string]bool{}}
	byName := map[string]*addon{}
	for _, description := range addons.Catalogue(own) {
		a := &addon{Addon: description, cluster: c, objects: map[addons.Kind][]*inventory.AddonFields{}}
		c.addons = append(c.addons, a)
		byName[a.Name] = a
	}
	for i := range inv.Readings {
		fields := &inv.Readings[i]
		switch a := byName[fields.Addon]; {
		case a == nil: // A snapshot was taken with other settings.
		case fields.Account != "":
			a.workloads = append(a.workloads, fields)
		case fields.Controller != "":
			a.unseen = append(a.unseen, fields)
		default:
			kind := addons.KindOf(fields.ID)
			a.objects[kind] = append(a.objects[kind], fields)
		}
	}
	for _, a := range c.addons {
		if a.Reader == addons.ArgoCDReader {
			a.computeArgoCD()
		}
	}
	for _, group := range inv.APIGroups {
		c.named[group] = true
	}
	for i := range inv.Roles {
		for _, rule := range inv.Roles[i].Rules {
			for _, group := range rule.APIGroups {
				c.named[group] = true
			}
		}
	}
	return c
}

// site is one place where a case may hold: a controller and an object, either of which the input may lack.
type site struct {
	*addon
	in         *addons.Case
	controller *inventory.AddonFields
	// home is the controller's namespace, or empty where that is unknown.
	home           string
	object, joined *inventory.AddonFields
	// isStandIn is set where the input lacks the controller, and joined is the object that stands for it.
	isStandIn bool
	// writtenName is the one object that must be written, where a route needs a certain one.
	writtenName string
	// unseenSecret is set when a Secret is joined that the input lacks, and that may exist all the same.
	unseenSecret bool
	// shown is set when the input shows that the add-on is at work here.
	shown bool
}

// sites yields each place where a case may hold.
func (a *addon) sites(in *addons.Case) iter.Seq[site] {
	objects := []*inventory.AddonFields{nil}
	if in.Each != "" {
		objects = a.objectsOf(in.Each)
	}
	return func(yield func(site) bool) {
		for _, s := range a.installs(in) {
			for _, s.object = range objects {
				// A repository sets an add-on up without holding its controller. A cluster that lacks it may just have leftovers.
				s.shown = s.controller != nil || s.home != "" || s.object != nil && !s.object.Observed
				if s.heedsObject() && !yield(s) {
					return
				}
			}
		}
	}
}

// objectsOf lists the objects of each of a kind's alternatives.
func (a *addon) objectsOf(kind addons.Kind) []*inventory.AddonFields {
	var objects []*inventory.AddonFields
	for _, one := range kind.Alternatives() {
		objects = append(objects, a.objects[one]...)
	}
	return objects
}

// installs gives a site for each controller of a case. Where the input has no controller, an object such as a FluxInstance
// shows where one runs, or else a ConfigMap that only this add-on reads.
func (a *addon) installs(in *addons.Case) []site {
	var found []site
	for _, w := range a.workloads {
		if w.Controller != "" && w.Controller == cmp.Or(in.Controller, w.Controller) {
			found = append(found, site{addon: a, in: in, controller: w, home: w.ID.Namespace})
		}
	}
	if len(found) == 0 {
		found = a.standIns(in)
	}
	if len(found) > 0 {
		return found
	}
	for _, configMap := range a.objects[kinds.ConfigMap] {
		known := slices.ContainsFunc(found, func(s site) bool { return s.home == configMap.ID.Namespace })
		for name := range configMap.Values {
			isOwn := a.Settings[name].ConfigMap == configMap.ID.Name || a.Settings[name].Computed
			if !known && !configMap.Observed && isOwn {
				found = append(found, site{addon: a, in: in, home: configMap.ID.Namespace})
				break
			}
		}
	}
	if len(found) == 0 {
		return []site{{addon: a, in: in}}
	}
	return found
}

// say fills in a text of the description.
func (s *site) say(text string) string {
	if s.object == nil {
		return text
	}
	return strings.ReplaceAll(text, "{object}", s.object.ID.String())
}

func (s *site) through(words addons.Words) *api.Through {
	through := &api.Through{Addon: s.Name, Title: s.Title, Narrow: s.Narrow, Does: s.say(words.Does), Opens: s.say(words.Opens), Fix: s.say(words.Fix)}
	if through.Fix != "" {
		through.Cause = causeOf(s.Name, through.Fix)
	}
	// A fix that speaks of the object is made there.
	at := s.opener()
	if strings.Contains(words.Fix, "{object}") {
		at = s.object
	}
	if at != nil {
		through.Object = at.ID
		through.Location = at.Location
	}
	return through
}

// causeOf is the id that an add-on's routes with the same fix share.
func causeOf(addon, fix string) string {
	sum := sha256.Sum256([]byte(fix))
	return addon + "-" + hex.EncodeToString(sum[:4])
}

// opener is the object that holds the setting in the case's first term, which by convention opens the case.
// It is nil where that term is no setting.
func (s *site) opener() *inventory.AddonFields {
	if len(s.in.When) == 0 {
		return nil
	}
	name := s.in.When[0].Terms()[0].Name
	setting, isSetting := s.Settings[name]
	switch {
	case !isSetting:
		return nil
	case len(setting.Of) > 0:
		return s.object
	case s.isStandIn:
		return s.joined
	}
	configMap, _ := s.configMap(name)
	return cmp.Or(configMap, s.controller)
}

// Warnings lists what the descriptions have to say of the settings that were read. Where there is a base, it is what the change brings.
func (c *Cluster) Warnings(base *Cluster) []string {
	var old []string
	notes := c.unjudgedWarning(base)
	if base != nil {
		old = base.Warnings(nil)
	}
	for _, a := range c.addons {
		for i := range a.Warnings {
			w := &a.Warnings[i]
			for s := range a.sites(&w.Case) {
				isCertain := s.shown && s.variants[s.object].condition == ""
				if isCertain && s.holds("") == inventory.Yes && !slices.Contains(old, s.say(w.Says)) {
					notes = append(notes, s.say(w.Says))
				}
			}
		}
	}
	return lists.SortedSet(notes)
}

// Homes lists the namespaces in which a controller runs whose add-on reads the objects of a kind.
func (c *Cluster) Homes(kind addons.Kind) []string {
	var homes []string
	for _, a := range c.addons {
		for _, w := range a.workloads {
			if w.Controller != "" && a.Reads(kind) {
				homes = append(homes, w.ID.Namespace)
			}
		}
	}
	return lists.SortedSet(homes)
}

// scopeOf reads NAME or NAMESPACE/NAME.
func scopeOf(text, namespace string) ident.Scope {
	if before, after, found := strings.Cut(text, "/"); found {
		return ident.Scope{Namespace: before, Name: after}
	}
	return ident.Scope{Namespace: namespace, Name: text}
}
