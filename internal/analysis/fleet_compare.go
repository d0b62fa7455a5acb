package analysis

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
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
