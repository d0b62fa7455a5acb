package fleet

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// outliers finds what one cluster has and its siblings lack, once for each cause.
//
// A sibling has the finding's namespace, or every application that runs in only one place would count. None of its
// gaps can hide the finding, or it might have the finding after all.
func outliers(reports []*api.Report) []api.Outlier {
	clusters := map[api.CrossClusterID]int{}
	for _, r := range reports {
		seen := map[api.CrossClusterID]bool{}
		for i := range r.Findings {
			if f := &r.Findings[i]; f.Status != api.Resolved && f.Severity.AtLeast(api.Medium) && !seen[f.CrossClusterID()] {
				seen[f.CrossClusterID()] = true
				clusters[f.CrossClusterID()]++
			}
		}
	}
	var all []api.Outlier
	for _, r := range reports {
		causes := map[string]bool{}
		ownGaps := map[string]bool{}
		for i := range r.Gaps {
			ownGaps[r.Gaps[i].What] = true
		}
		for i := range r.Findings {
			f := &r.Findings[i]
			if !f.Open() || !f.Severity.AtLeast(api.Medium) || f.Addon != "" || causes[f.Cause] || clusters[f.CrossClusterID()] > 1 {
				continue
			}
			namespace := cmp.Or(f.Object.Namespace, f.Subject.Namespace)
			others := 0
			for _, other := range reports {
				_, hasNamespace := slices.BinarySearch(other.Clusters[0].Namespaces, namespace)
				if other != r && (hasNamespace || namespace == "") && !mayHide(other.Gaps, f, ownGaps) {
					others++
				}
			}
			if others > 0 {
				causes[f.Cause] = true
				all = append(all, api.Outlier{
					Cluster: f.Cluster, Fingerprint: f.Fingerprint, Rule: f.Rule, Severity: f.Severity, Object: f.Object, Message: f.Message, Siblings: others,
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
func people(reports []*api.Report) []api.Person {
	var all []api.Person
	places := map[ident.Subject]int{}
	for _, r := range reports {
		for _, p := range r.People {
			if _, known := places[p.Subject]; !known {
				places[p.Subject] = len(all)
				all = append(all, api.Person{Subject: p.Subject})
			}
			person := &all[places[p.Subject]]
			person.Clusters = append(person.Clusters, p.Clusters...)
		}
		r.People = nil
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

// mayHide reports whether a cluster with those gaps could have a finding of another cluster, unseen. shared names that
// other cluster's gaps: the finding was made in spite of them, so the same tolerated gap does not hide it here.
func mayHide(gaps []api.Gap, f *api.Finding, shared map[string]bool) bool {
	for i := range gaps {
		gap := &gaps[i]
		hidesObject := gap.Kind == f.Object.Kind || gap.Kind == ident.Any && f.Object.Group != ""
		hidesRoute := f.IsAccess() && gap.BearsOn(api.TopicAccess)
		if !gap.Tolerated || (hidesObject || hidesRoute) && !shared[gap.What] {
			return true
		}
	}
	return false
}
