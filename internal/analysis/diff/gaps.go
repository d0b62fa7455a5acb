package diff

import (
	"cmp"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/rbac"
)

// Gaps gives each gap of the head its status, by the first row that fits:
//
//	The base has                                               Status
//	a gap of that name, and with all of its inputs             existing
//	a gap with those inputs under a name that the head lacks   existing, since it has only moved
//	a gap of that name that is not matched above               changed
//	none of these                                              new
//
// A name holds no version. A snapshot holds no inputs, so against one a gap that has any is changed.
func Gaps(head, base []api.Gap) []api.Gap {
	gaps := slices.Clone(head)
	names := map[string]bool{}
	for i, gap := range head {
		gaps[i].Status = api.New
		names[gap.Identity()] = true
	}
	open := slices.Clone(base)
	for _, row := range []struct {
		status api.Status
		fits   func(now, was *api.Gap) bool
	}{
		{api.Existing, func(now, was *api.Gap) bool { return now.Identity() == was.Identity() && sameInputs(now, was) }},
		{api.Existing, func(now, was *api.Gap) bool {
			return !names[was.Identity()] && len(now.Inputs) > 0 && sameInputs(now, was)
		}},
		{api.Changed, func(now, was *api.Gap) bool { return now.Identity() == was.Identity() }},
	} {
		for i := range gaps {
			if gaps[i].Status != api.New {
				continue
			}
			if at := slices.IndexFunc(open, func(was api.Gap) bool { return row.fits(&head[i], &was) }); at >= 0 {
				gaps[i].Status = row.status
				open = slices.Delete(open, at, at+1)
			}
		}
	}
	return gaps
}

// sameInputs allows the head to deploy the unseen part fewer times than the base did, and no more.
func sameInputs(now, was *api.Gap) bool {
	added, _ := differingInputs(now.Inputs, was.Inputs)
	return len(added) == 0
}

// differingInputs pairs each input of the head with an equal one of the base that was deployed at least as deeply, and gives the rest.
func differingInputs(now, was []api.GapInput) (added, removed []api.GapInput) {
	removed = slices.SortedStableFunc(slices.Values(was), func(a, b api.GapInput) int { return cmp.Compare(a.Depth, b.Depth) })
	for _, in := range now {
		covers := func(old api.GapInput) bool { return old.Digest == in.Digest && old.Depth >= in.Depth }
		if same := slices.IndexFunc(removed, covers); same >= 0 {
			removed = slices.Delete(removed, same, same+1)
		} else {
			added = append(added, in)
		}
	}
	return added, removed
}

// UnknownGrants gives a gap for each binding by which the head grants someone a role that it does not hold.
// Where the base makes the same grant, the change does not, and there is no gap. A group's members are granted its roles.
func UnknownGrants(head, base *graph.Graph) []api.Gap {
	type grant struct {
		role      ident.Object
		namespace string
		subject   ident.Subject
	}
	before := map[grant]bool{}
	for _, b := range base.Inventory().Bindings {
		for _, subject := range b.Identities() {
			for _, holder := range withMembers(subject, base) {
				before[grant{b.Role, b.ID.Namespace, holder}] = true
			}
		}
	}
	var gaps []api.Gap
	for _, b := range rbac.UnknownRoleBindings(head.Inventory(), head.Roles()) {
		for entry, subject := range b.Identities() {
			isNew := func(holder ident.Subject) bool { return !before[grant{b.Role, b.ID.Namespace, holder}] }
			if slices.ContainsFunc(withMembers(subject, head), isNew) {
				gaps = append(gaps, unknownGrant(b, entry, head))
				break
			}
		}
	}
	return gaps
}

func withMembers(subject ident.Subject, g *graph.Graph) []ident.Subject {
	all := []ident.Subject{subject}
	for _, name := range g.Members(subject) {
		all = append(all, ident.User(name))
	}
	return all
}

func unknownGrant(b *inventory.Binding, to *inventory.Subject, head *graph.Graph) api.Gap {
	state := []string{b.ID.String(), b.Role.String()}
	for _, subject := range b.Identities() {
		for _, holder := range withMembers(subject, head) {
			state = append(state, holder.String())
		}
	}
	return api.Gap{
		Digest:   DigestOf(state),
		Status:   api.New,
		What:     b.Role.String(),
		Reason:   api.UnknownRole,
		Why:      b.ID.String() + " grants it, and the input does not say what it allows",
		Hint:     "add the role to the input, or lay the change over its cluster with --with-cluster",
		Location: to.Location,
	}
}
