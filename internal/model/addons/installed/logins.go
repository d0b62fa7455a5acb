package installed

import (
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/redact"
)

// LoginSecret is a Secret whose reader can sign in to an add-on, with where that leads.
type LoginSecret struct {
	Secret ident.Scope
	RouteTarget
}

// LoginSecrets lists the routes that start by reading a Secret beside a controller.
func (c *Cluster) LoginSecrets(namespaces []string) []LoginSecret {
	var all []LoginSecret
	for _, a := range c.addons {
		for i := range a.Routes {
			r := &Route{Route: &a.Routes[i]}
			if r.Reads == "" {
				continue
			}
			for s := range a.sites(&r.Case) {
				if s.home == "" {
					continue
				}
				for _, target := range s.open(r, s.home, s.holds(s.home), namespaces) {
					all = append(all, LoginSecret{Secret: ident.Scope{Namespace: s.home, Name: r.Reads}, RouteTarget: target})
				}
			}
		}
	}
	return all
}

// logins makes a route for each subject that an add-on's own login is seen to let in.
func logins(r *addons.Route, sites []site) []*Route {
	var all []*Route
	for _, s := range sites {
		names, setting := []string{""}, r.WhoSetting()
		if setting != "" {
			names = s.loginNames(setting)
		}
		for _, name := range names {
			subject, err := ident.ParseSubject(strings.NewReplacer("{"+setting+"}", name, "{object}", s.objectPath()).Replace(r.Who))
			if err == nil && s.letsIn() {
				all = append(all, &Route{Route: r, Subject: subject, sites: []site{s}})
			}
		}
	}
	return all
}

// loginNames lists the subjects that a setting names. Those whose names were not kept get in all the same, and stand as one.
func (s *site) loginNames(setting string) []string {
	values, why := s.read(setting)
	var names []string
	for _, name := range values {
		if name != addons.Unknown {
			names = append(names, name)
		} else if why == notKept {
			names = append(names, redact.Withheld)
		}
	}
	return names
}

// letsIn reports whether a login is open, or may be. Where the input holds neither the setting that would open it nor a
// variable that may set it, there is nobody to report, as with a binding that the input lacks.
func (s *site) letsIn() bool {
	holds := s.holds("")
	if holds != inventory.Unknown {
		return holds == inventory.Yes
	}
	opener, setting := s.opener(), s.in.When[0].Terms()[0].Name
	return opener != nil && len(opener.Values[setting]) > 0 || s.doubtOf(setting) == variableElsewhere
}

// objectPath names the site's object with no space, as a subject's name is easier to type.
func (s *site) objectPath() string {
	if s.object == nil {
		return ""
	}
	return s.object.ID.Kind + "/" + s.object.ID.Path()
}
