package guard

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
	"secret-audit/internal/util/lists"
)

// Deployers lists the ServiceAccounts that may deploy a holder today, and that the guard would refuse.
// The input does not say which of them do. Those whose rights are the most particular to the holders come first.
func (g *Guard) Deployers(in *graph.Graph) []api.Deployer {
	var found []api.Deployer
	for _, holder := range g.Holders(in.Inventory()) {
		for _, subject := range deployersOf(in, holder) {
			if subject.Kind != ident.KindAccount || in.Absent(subject) || g.Allows(in, subject) {
				continue
			}
			i := slices.IndexFunc(found, func(d api.Deployer) bool { return d.Subject == subject })
			if i < 0 {
				i = len(found)
				found = append(found, api.Deployer{Subject: subject})
			}
			if holder.Owner.Group != "" {
				found[i].Operates = lists.AppendNew(found[i].Operates, holder.Owner)
			}
		}
	}
	isLocal := func(d api.Deployer) bool {
		return !in.Allows(d.Subject, rbac.Request{Verb: "patch", Group: "apps", Resource: "deployments"})
	}
	slices.SortStableFunc(found, func(a, b api.Deployer) int { return lists.TrueFirst(isLocal(a), isLocal(b)) })
	slices.SortStableFunc(found, func(a, b api.Deployer) int { return lists.TrueFirst(len(a.Operates) > 0, len(b.Operates) > 0) })
	return found
}

// deployersOf lists who may write a workload. One that a custom resource owns is written by that resource's operator alone.
func deployersOf(in *graph.Graph, w *inventory.Workload) []ident.Subject {
	inv := in.Inventory()
	write := func(verb string) rbac.Request {
		return rbac.Request{Verb: verb, Group: kinds.BuiltinRow(w.ID.Kind).Group, Resource: inv.ResourceOf(w.ID), Namespace: w.ID.Namespace, Name: w.ID.Name}
	}
	writers := in.SubjectsAllowed(w.ID.Namespace, write("create"), write("update"), write("patch"))
	if w.Owner.Group == "" {
		return writers
	}
	watch := rbac.Request{Verb: "watch", Group: w.Owner.Group, Resource: inv.ResourceOf(w.Owner), Namespace: w.ID.Namespace}
	operators := lists.Filter(writers, func(s ident.Subject) bool { return in.Allows(s, watch) })
	// An account that may watch everything is an administrator, unless there is no other.
	watch.Group = ident.Any
	if particular := lists.Filter(operators, func(s ident.Subject) bool { return !in.Allows(s, watch) }); len(particular) > 0 {
		return particular
	}
	return operators
}
