package graph

import "secret-audit/internal/api/ident"

// Repeated is what a subject reaches by the roles that files grant it more often than they did in a base.
// A repository may hold the overlays of several clusters, and a grant in one says nothing of another.
func (g *Graph) Repeated(base *Graph, s ident.Subject) Set {
	now, before := g.written(s), base.written(s)
	set := g.None()
	for _, e := range g.principals[s].edges {
		if e.grant == nil || e.grant.binding == nil {
			continue
		}
		if key := keyOf(e.grant); before[key] > 0 && now[key] > before[key] {
			set = set.Union(g.reach(e.to, indirect))
		}
	}
	return set
}

type grantKey struct {
	role      ident.Object
	namespace string
}

func keyOf(held *grant) grantKey { return grantKey{role: held.binding.Role, namespace: held.namespace} }

// written counts how often files grant a subject each role.
func (g *Graph) written(s ident.Subject) map[grantKey]int {
	counts := map[grantKey]int{}
	if who := g.principals[s]; who != nil {
		for _, held := range who.grants {
			if held.binding != nil && !held.builtin && !held.binding.Observed {
				counts[keyOf(held)]++
			}
		}
	}
	return counts
}
