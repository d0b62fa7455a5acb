package review

import (
	"slices"

	"secret-audit/internal/analysis"
	"secret-audit/internal/analysis/diff"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/english"
)

// compare adds what has changed since the baseline. It comes last, since it voids the Sets that were taken before.
func (v *review) compare(head, base *model.Model) {
	doc, before := v.doc, v.Graph(base, analysis.Question{})
	doc.Base = base.Source
	unseen := diff.NewUnseen(head, base, diff.Gaps(head.Gaps, base.Gaps))
	changes := diff.Access(v.graph, before, v.Weakest(), unseen)
	// A list that is there and empty says that the run compared.
	doc.Gained = append([]api.Access{}, v.assess(changes.Gained)...)
	doc.Lost = []api.Access{}
	for _, a := range changes.Lost {
		// A namespace that is gone has its labels only in the baseline.
		if namespace := a.Secrets.Namespace; namespace == ident.Any || v.has(namespace) || v.takes(base.Inventory, namespace) {
			doc.Lost = append(doc.Lost, a)
		}
	}
	graph.SortAccess(doc.Gained)
	graph.SortAccess(doc.Lost)
	var memberNotes, settingsNotes []api.Note
	doc.MemberChanges, memberNotes = v.MemberChanges(
		analysis.Side{Model: head, Graph: v.graph, Asked: v.secretsIn(v.graph)},
		analysis.Side{Model: base, Graph: before, Asked: v.secretsIn(before)},
	)
	doc.SettingsChanges, settingsNotes = v.SettingsChanges(head, base)
	doc.Notes = slices.Concat(doc.Notes, memberNotes, settingsNotes)
	v.compareNamespaces(base.Inventory)
	// What both sides leave out on purpose explains no gain.
	closed := slices.DeleteFunc(diff.Gaps(base.Gaps, head.Gaps), func(gap api.Gap) bool { return gap.Tolerated && gap.Status == api.Existing })
	if len(closed) > 0 {
		doc.AddNote("The baseline has %s, so access that is shown as gained may be older.", english.Count(len(closed), "gap"))
	}
	if !doc.SawAll(api.TopicAccess) {
		doc.AddNote("Access that may lie in what was not seen is not shown as lost.")
	}
	if base.Inventory.Listed(kinds.ServiceAccount, "") && !head.Inventory.Listed(kinds.ServiceAccount, "") {
		doc.AddNote("ServiceAccounts were not listed this time, so an old binding to one that does not exist is shown as gained.")
	}
}

// compareNamespaces names those that have come under review or left it, which a change of label does with no change of access.
func (v *review) compareNamespaces(base *inventory.Inventory) {
	earlier := slices.DeleteFunc(base.NamespaceNames(), func(name string) bool { return !v.takes(base, name) })
	now := slices.DeleteFunc(v.graph.Inventory().NamespaceNames(), func(name string) bool { return !v.has(name) })
	if added := analysis.Without(now, earlier); len(added) > 0 {
		v.doc.AddNote("Under review now, and not in the baseline: %s.", english.Some(added, namedNamespaces))
	}
	if dropped := analysis.Without(earlier, now); len(dropped) > 0 {
		v.doc.AddNote("Under review in the baseline, and not now: %s.", english.Some(dropped, namedNamespaces))
	}
}
