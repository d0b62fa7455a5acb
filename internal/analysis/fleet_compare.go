package analysis

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
)

// outliers finds what one cluster has and its siblings lack, once for each cause.
//
// A sibling has the finding's namespace, or every application that runs in only one place would count. None of its
// gaps can hide the finding, or it might have the finding after all.
func outliers(members []*auditedMember) []api.Outlier {
	clustersWith := map[uint64]int{}
	for _, member := range members {
		ids := sets.New[uint64]()
		for _, f := range member.findings {
			if f.Status != api.Resolved && f.Severity.AtLeast(api.Medium) {
				ids.Insert(f.CrossClusterID)
			}
		}
		for id := range ids {
			clustersWith[id]++
		}
	}
	var all []api.Outlier
	for _, member := range members {
		causes := sets.New[string]()
		for _, f := range member.findings {
			if !f.Open() || !f.Severity.AtLeast(api.Medium) || f.Addon != "" || causes.Has(f.Cause) || clustersWith[f.CrossClusterID] > 1 {
				continue
			}
			namespace := cmp.Or(f.Object.Namespace, f.Subject.Namespace)
			siblings := 0
			for _, other := range members {
				_, hasNamespace := slices.BinarySearch(other.namespaces, namespace)
				if other != member && (hasNamespace || namespace == "") && !mayHide(other.report.Gaps, f, member.report.Gaps) {
					siblings++
				}
			}
			if siblings > 0 {
				causes.Insert(f.Cause)
				all = append(all, api.Outlier{
					Cluster: f.Target, Fingerprint: f.Fingerprint, Rule: f.Rule, Severity: f.Severity, Object: f.Object, Message: f.Message, Siblings: siblings,
				})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b api.Outlier) int {
		return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), b.Siblings-a.Siblings)
	})
	return all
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

// mayHide reports whether a cluster with those gaps could have a finding of another cluster, unseen. own are that
// other cluster's gaps: the finding was made in spite of them, so the same tolerated gap does not hide it here.
func mayHide(gaps []api.Gap, f *model.Finding, own []api.Gap) bool {
	for _, gap := range gaps {
		isShared := slices.ContainsFunc(own, func(other api.Gap) bool { return other.What == gap.What })
		hidesObject := gap.Kind == f.Object.Kind || gap.Kind == ident.Any && f.Object.Group != ""
		hidesRoute := f.IsAccess() && gap.BearsOn(api.TopicAccess)
		if !gap.Tolerated || (hidesObject || hidesRoute) && !isShared {
			return true
		}
	}
	return false
}

// addPeople notes what each user and group reaches, apart from the identities of Kubernetes and of the platform.
// A person who is known to be in a group has that group's reach too.
func (c *cluster) addPeople(g *graph.Graph, allowed *allowlist.Access) {
	asked := g.Set(c.Asked())
	type personReach struct{ reach, allowed graph.Set }
	held := map[ident.Subject]personReach{}
	add := func(person, holder ident.Subject) {
		h, known := held[person]
		if !known {
			h = personReach{g.None(), allowed.Accepted(person)}
		}
		held[person] = personReach{h.reach.Union(g.ReachByOwnBindings(holder, api.Indirect)), h.allowed.Union(allowed.Accepted(holder))}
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
	for _, person := range slices.SortedFunc(maps.Keys(held), ident.Subject.Compare) {
		reach := held[person].reach.Intersect(asked)
		if reach.Empty() {
			continue
		}
		c.report.People = append(c.report.People, api.Person{Subject: person, Clusters: []api.ClusterAccess{{
			Cluster:     c.Target,
			EverySecret: held[person].reach.Has(ident.Everything),
			Namespaces:  reach.Namespaces(),
			Secrets:     reach.Secrets(),
			Expected:    reach.Minus(held[person].allowed).Empty(),
		}}})
	}
}
