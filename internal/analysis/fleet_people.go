package analysis

import (
	"cmp"
	"maps"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// addPeople notes what each user and group reaches, apart from the identities of Kubernetes and of the platform.
// A person who is known to be in a group has that group's reach too.
func (c *cluster) addPeople(g *graph.Graph, allowed *allowlist.Access) {
	asked := g.Set(c.Asked())
	type personReach struct {
		reach, direct, allowed graph.Set
		through                []ident.Subject
	}
	held := map[ident.Subject]personReach{}
	add := func(person, holder ident.Subject) {
		h, known := held[person]
		if !known {
			h = personReach{reach: g.None(), direct: g.None(), allowed: allowed.Accepted(person)}
		}
		h.reach = h.reach.Union(g.ReachByOwnBindings(holder, api.Indirect))
		h.direct = h.direct.Union(g.ReachByOwnBindings(holder, api.Direct))
		h.allowed = h.allowed.Union(allowed.Accepted(holder))
		if holder != person {
			h.through = append(h.through, holder)
		}
		held[person] = h
	}
	for _, subject := range g.Subjects() {
		if subject.Kind != ident.KindUser && subject.Kind != ident.KindGroup {
			continue
		}
		if _, isStock := g.Stock(subject); isStock {
			continue
		}
		add(subject, subject)
		for _, name := range g.Members(subject) {
			add(ident.User(name), subject)
		}
	}
	scopes := map[graph.Set][]ident.Scope{} // The members of a group share one list.
	scopesOf := func(set graph.Set) []ident.Scope {
		if scopes[set] == nil {
			scopes[set] = slices.Collect(set.Intersect(asked).Scopes(ident.Everything))
		}
		return scopes[set]
	}
	for _, person := range slices.SortedFunc(maps.Keys(held), ident.Subject.Compare) {
		reach := held[person].reach.Intersect(asked)
		if reach.Empty() {
			continue
		}
		c.report.People = append(c.report.People, api.Person{Subject: person, Clusters: []api.ClusterAccess{{
			Cluster:      c.Target,
			EverySecret:  held[person].reach.Has(ident.Everything),
			Namespaces:   reach.Namespaces(),
			Secrets:      reach.Secrets(),
			Expected:     reach.Minus(held[person].allowed).Empty(),
			Scopes:       scopesOf(held[person].reach),
			DirectScopes: scopesOf(held[person].direct),
			Through:      held[person].through,
		}}})
	}
}

// people joins each person's reach. Those come first whose reach is not expected, and then those with the widest.
func people(members []*auditedMember) []api.Person {
	var all []api.Person
	places := map[ident.Subject]int{}
	for _, member := range members {
		for _, p := range member.report.People {
			if _, known := places[p.Subject]; !known {
				places[p.Subject] = len(all)
				all = append(all, api.Person{Subject: p.Subject})
			}
			person := &all[places[p.Subject]]
			person.Clusters = append(person.Clusters, p.Clusters...)
		}
	}
	weights := map[ident.Subject][]int{}
	for _, p := range all {
		weights[p.Subject] = weightOf(p)
	}
	slices.SortFunc(all, func(a, b api.Person) int {
		return cmp.Or(slices.Compare(weights[b.Subject], weights[a.Subject]), a.Subject.Compare(b.Subject))
	})
	return all
}

func weightOf(p api.Person) []int {
	var unexpected, whole, secrets int
	for _, at := range p.Clusters {
		if !at.Expected {
			unexpected = 1
		}
		if at.EverySecret {
			whole++
		}
		secrets += at.Secrets
	}
	return []int{unexpected, whole, secrets, len(p.Clusters)}
}
