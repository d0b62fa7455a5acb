package installed

import "secret-audit/internal/api/ident"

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
