package analysis

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/lists"
)

// This file has the changes since a baseline that edit no object of the cluster: those of members and of the settings.

// Side is one of two models that are compared, with its graph.
type Side struct {
	*model.Model
	Graph *graph.Graph
	// Asked is the Secrets that the answer is about.
	Asked graph.Set
}

// MemberChanges lists who has joined or left the groups that reach some of the Secrets asked about.
// The note is for members that only one side knows.
func (r *Run) MemberChanges(head, base Side) ([]api.MemberChange, []api.Note) {
	var changes []api.MemberChange
	changeOf := func(side Side, m graph.Membership) *api.MemberChange {
		if side.Graph.OwnReach(m.Of, r.Weakest()).Intersect(side.Asked).Empty() {
			return &api.MemberChange{} // Nobody is told of it.
		}
		i := slices.IndexFunc(changes, func(c api.MemberChange) bool { return c.Group == m.Of })
		if i < 0 {
			i = len(changes)
			changes = append(changes, api.MemberChange{Group: m.Of})
		}
		return &changes[i]
	}
	for _, m := range head.Graph.Joined(base.Inventory) {
		change := changeOf(head, m)
		change.Joined = append(change.Joined, m.Member.Username())
	}
	// A list of members is read whole, where an object may lie in any part that was not.
	isBlind := slices.ContainsFunc(head.Gaps, func(gap api.Gap) bool { return !gap.Tolerated && gap.Reason != api.UnknownRole })
	for _, m := range base.Graph.Left(head.Inventory) {
		if !isBlind || m.ID.Kind == inventory.MemberList {
			change := changeOf(base, m)
			change.Left = append(change.Left, m.Member.Username())
		}
	}
	for i := range changes {
		changes[i].Joined, changes[i].Left = lists.SortedSet(changes[i].Joined), lists.SortedSet(changes[i].Left)
	}
	slices.SortFunc(changes, func(a, b api.MemberChange) int { return ident.Subject.Compare(a.Group, b.Group) })
	switch now, before := listsMembers(head.Inventory), listsMembers(base.Inventory); {
	case now && !before:
		return changes, []api.Note{api.NewNote("The baseline has no list of members, so who has joined or left a group is not known.")}
	case before && !now:
		return changes, []api.Note{api.NewNote("Only the baseline has a list of members. Give today's to --identities to see who has joined or left a group.")}
	}
	return changes, nil
}

func listsMembers(inv *inventory.Inventory) bool {
	return slices.ContainsFunc(inv.Groups, func(g inventory.Group) bool { return g.ID.Kind == inventory.MemberList })
}

// SettingsChanges compares the run's settings with those that a baseline records. The note is for one that records none.
func (r *Run) SettingsChanges(head, base *model.Model) ([]api.SettingsChange, []api.Note) {
	switch recorded := base.Settings; {
	case recorded == nil && len(r.Settings.Record()) > 0:
		return nil, []api.Note{api.NewNote("The baseline is from a release that did not record the settings, so changes to them are not shown.")}
	case recorded == nil:
		return nil, nil
	case !recorded.Reported && len(recorded.Entries) == 0 && !head.Time.IsZero():
		// Both snapshots come from a job that only collects, and the settings are given to the run that judges them.
		return nil, nil
	}
	return r.Settings.ChangesSince(base.Settings.Entries), nil
}

// compareOutside records the changes of members and of the settings. A gate has the edits of the settings' files instead.
func (c *cluster) compareOutside(head, base *graph.Graph) {
	members, notes := c.MemberChanges(Side{c.Head, head, head.Set(c.Asked())}, Side{c.Base, base, base.Set(c.Asked())})
	for _, change := range members {
		change.Target = c.Target
		c.report.MemberChanges = append(c.report.MemberChanges, change)
	}
	c.note(notes...)
	c.report.SettingsChanges, notes = c.SettingsChanges(c.Head, c.Base)
	c.note(notes...)
}
