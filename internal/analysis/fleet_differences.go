package analysis

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// differences finds the access that a person has in few clusters and lacks in most, and sets each ClusterAccess.More.
//
// Only a sibling counts as lacking it: a cluster that has the namespace, and no gap that could hide the access.
// The access is odd where no other cluster has it, or where more clusters lack it than have it.
func differences(people []api.Person, members []*auditedMember) []api.AccessDifference {
	siblings := siblingsForAccess(members)
	type place struct {
		subject ident.Subject
		cluster string
		scope   ident.Scope
	}
	lacking := map[place]int{}
	for _, person := range people {
		reach := map[string]sets.Set[ident.Scope]{}
		for _, at := range person.Clusters {
			reach[at.Cluster] = sets.New(at.Scopes...)
		}
		for i := range person.Clusters {
			at := &person.Clusters[i]
			for _, scope := range at.Scopes {
				if n := lackingIfOdd(scope, reach, siblings[at.Cluster]); n > 0 {
					at.More = append(at.More, scope)
					lacking[place{person.Subject, at.Cluster, scope}] = n
				}
			}
		}
	}
	var all []api.AccessDifference
	for _, person := range people {
		first := len(all)
		for _, at := range person.Clusters {
			d := api.AccessDifference{Subject: person.Subject, Clusters: []string{at.Cluster}, Siblings: len(members), Expected: at.Expected}
			for _, scope := range at.More {
				isOddToo := func(group ident.Subject) bool { return lacking[place{group, at.Cluster, scope}] > 0 }
				if !slices.ContainsFunc(at.Through, isOddToo) {
					d.Secrets = append(d.Secrets, scope)
					d.Siblings = min(d.Siblings, lacking[place{person.Subject, at.Cluster, scope}])
				}
			}
			isSame := func(other api.AccessDifference) bool {
				return other.Expected == d.Expected && slices.Equal(other.Secrets, d.Secrets)
			}
			if i := slices.IndexFunc(all[first:], isSame); i >= 0 {
				same := &all[first+i]
				same.Clusters = append(same.Clusters, at.Cluster)
				same.Siblings = min(same.Siblings, d.Siblings)
			} else if len(d.Secrets) > 0 {
				all = append(all, d)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b api.AccessDifference) int {
		return cmp.Or(
			lists.TrueFirst(!a.Expected, !b.Expected),
			lists.TrueFirst(a.Secrets[0] == ident.Everything, b.Secrets[0] == ident.Everything),
			len(a.Clusters)-len(b.Clusters),
			b.Siblings-a.Siblings,
		)
	})
	return all
}

// lackingIfOdd counts the siblings in which a person lacks a scope, and is 0 where to have it is usual.
// reach has the person's scopes in each cluster.
func lackingIfOdd(scope ident.Scope, reach map[string]sets.Set[ident.Scope], siblings []*auditedMember) int {
	covering := []ident.Scope{ident.Everything, ident.EveryIn(scope.Namespace), {Namespace: ident.Any, Name: scope.Name}, scope}
	having, lacking := 0, 0
	for _, scopes := range reach {
		if scopes.HasAny(covering...) {
			having++
		}
	}
	for _, sibling := range siblings {
		_, hasNamespace := slices.BinarySearch(sibling.namespaces, scope.Namespace)
		if (hasNamespace || scope.Namespace == ident.Any) && !reach[sibling.summary.Name].HasAny(covering...) {
			lacking++
		}
	}
	if having > 1 && having >= lacking {
		return 0
	}
	return lacking
}

// siblingsForAccess lists for each cluster the others in which no gap could hide the access that it shows.
func siblingsForAccess(members []*auditedMember) map[string][]*auditedMember {
	anyAccess := &model.Finding{Finding: api.Finding{Subject: ident.Anonymous, Object: ident.Object{Kind: kinds.RoleBinding}}}
	siblings := map[string][]*auditedMember{}
	for _, member := range members {
		siblings[member.summary.Name] = lists.Filter(members, func(other *auditedMember) bool {
			return other != member && !mayHide(other.report.Gaps, anyAccess, member.report.Gaps)
		})
	}
	return siblings
}
