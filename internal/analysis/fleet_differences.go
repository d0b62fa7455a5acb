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
// Where an add-on lets a team reach everything by a chain, only its direct access can differ, so that is compared too.
func differences(people []api.Person, members []*auditedMember) []api.AccessDifference {
	odd := oddAccess{siblings: siblingsForAccess(members), found: map[oddPlace]oddity{}}
	for _, person := range people {
		odd.find(person, false)
		odd.find(person, true)
	}
	var all []api.AccessDifference
	for _, person := range people {
		all = append(all, odd.differencesOf(person, false)...)
		all = append(all, odd.differencesOf(person, true)...)
	}
	slices.SortStableFunc(all, func(a, b api.AccessDifference) int {
		return cmp.Or(
			lists.TrueFirst(!a.Expected, !b.Expected),
			lists.TrueFirst(!a.OnlyDirectly, !b.OnlyDirectly),
			lists.TrueFirst(a.Secrets[0] == ident.Everything, b.Secrets[0] == ident.Everything),
			len(a.Clusters)-len(b.Clusters),
			b.Siblings-a.Siblings,
		)
	})
	return all
}

// oddAccess collects the scopes that are odd for a person in a cluster.
type oddAccess struct {
	siblings map[string][]*auditedMember
	found    map[oddPlace]oddity
}

type oddPlace struct {
	subject ident.Subject
	cluster string
	scope   ident.Scope
}

type oddity struct {
	// lacking counts siblings.
	lacking      int
	onlyDirectly bool
}

func (o *oddAccess) find(person api.Person, onlyDirectly bool) {
	scopesOf := func(at *api.ClusterAccess) []ident.Scope {
		if onlyDirectly {
			return at.DirectScopes
		}
		return at.Scopes
	}
	reach := map[string]sets.Set[ident.Scope]{}
	for _, at := range person.Clusters {
		reach[at.Cluster] = sets.New(scopesOf(&at)...)
	}
	for i := range person.Clusters {
		at := &person.Clusters[i]
		known := at.More
		for _, scope := range scopesOf(at) {
			isKnown := slices.ContainsFunc(known, func(wider ident.Scope) bool { return wider.Covers(scope) })
			if lacking := lackingIfOdd(scope, reach, o.siblings[at.Cluster]); lacking > 0 && !isKnown {
				at.More = append(at.More, scope)
				o.found[oddPlace{person.Subject, at.Cluster, scope}] = oddity{lacking, onlyDirectly}
			}
		}
	}
}

// differencesOf joins the clusters in which a person has the same, and leaves out what is odd for one of its groups too.
func (o *oddAccess) differencesOf(person api.Person, onlyDirectly bool) []api.AccessDifference {
	var all []api.AccessDifference
	for _, at := range person.Clusters {
		d := api.AccessDifference{
			Subject: person.Subject, Clusters: []string{at.Cluster}, OnlyDirectly: onlyDirectly, Siblings: len(o.siblings), Expected: at.Expected,
		}
		for _, scope := range at.More {
			isOddToo := func(group ident.Subject) bool { return o.found[oddPlace{group, at.Cluster, scope}].lacking > 0 }
			own := o.found[oddPlace{person.Subject, at.Cluster, scope}]
			if own.onlyDirectly == onlyDirectly && !slices.ContainsFunc(at.Through, isOddToo) {
				d.Secrets = append(d.Secrets, scope)
				d.Siblings = min(d.Siblings, own.lacking)
			}
		}
		isSame := func(other api.AccessDifference) bool {
			return other.Expected == d.Expected && slices.Equal(other.Secrets, d.Secrets)
		}
		if i := slices.IndexFunc(all, isSame); i >= 0 {
			all[i].Clusters = append(all[i].Clusters, at.Cluster)
			all[i].Siblings = min(all[i].Siblings, d.Siblings)
		} else if len(d.Secrets) > 0 {
			all = append(all, d)
		}
	}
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
