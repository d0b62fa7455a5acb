package collect

import (
	"cmp"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/english"
)

func (f *objectFinding) isInRecord() bool {
	return f.Object.Group == "" && kinds.BuiltinRow(f.Object.Kind).Record
}

// editable is what a person would edit for an object with that controller: a pod's Deployment, or else the object itself.
func editable(inv *inventory.Inventory, object, controller ident.Object) ident.Object {
	if owner, isWorkload := inv.OwnerOf(object); isWorkload || object.Kind == kinds.Pod {
		return inv.Editable(object, cmp.Or(owner, controller))
	}
	return object
}

// foldRecords makes one finding of a credential that stands in many Events or ControllerRevisions, and moves it to the
// object that they are about, whose name outlasts theirs. Values are compared by their marks, which never leave memory.
func foldRecords(found []objectFinding, inv *inventory.Inventory) []objectFinding {
	var records []objectFinding
	others := found[:0] // Findings are large, and nearly all of them stay.
	for _, f := range found {
		if !f.isInRecord() {
			others = append(others, f)
			continue
		}
		f.FoundIn = f.Object
		if f.owner.Name != "" {
			f.Object = editable(inv, f.owner, ident.Object{})
		}
		records = append(records, f)
	}
	if len(records) == 0 {
		return others
	}
	records = withoutCurrentValues(records, others, inv)
	slices.SortFunc(records, func(a, b objectFinding) int {
		return cmp.Or(a.Compare(&b.Finding), a.FoundIn.Compare(b.FoundIn))
	})
	for _, group := range byCause(records) {
		others = append(others, merged(group))
	}
	return others
}

// withoutCurrentValues drops the findings in revisions whose credential is reported on the workload itself.
// Every StatefulSet and DaemonSet has a revision of its present template.
func withoutCurrentValues(records, others []objectFinding, inv *inventory.Inventory) []objectFinding {
	type heldValue struct {
		holder ident.Object
		mark   uint64
	}
	reported := map[heldValue]bool{}
	for _, f := range others {
		for _, mark := range f.Marks {
			reported[heldValue{editable(inv, f.Object, f.owner), mark}] = true
		}
	}
	return slices.DeleteFunc(records, func(f objectFinding) bool {
		isNew := func(mark uint64) bool { return !reported[heldValue{f.Object, mark}] }
		return f.FoundIn.Kind == kinds.ControllerRevision && len(f.Marks) > 0 && !slices.ContainsFunc(f.Marks, isNew)
	})
}

// byCause groups the findings that have the same value, or the same field of the same object. One value in the
// Events of a namespace is one cause whatever they are about, but each workload's revisions are its own.
func byCause(records []objectFinding) [][]objectFinding {
	type cause struct {
		rule, kind, field string
		scope             ident.Object
		mark              uint64
	}
	var groups [][]objectFinding
	groupOf := map[cause]int{}
	for _, f := range records {
		scope := f.Object
		if f.FoundIn.Kind == kinds.Event {
			scope = ident.Object{Namespace: f.FoundIn.Namespace}
		}
		var causes []cause
		for _, mark := range f.Marks {
			causes = append(causes, cause{rule: f.Rule, kind: f.FoundIn.Kind, scope: scope, mark: mark})
		}
		causes = append(causes, cause{rule: f.Rule, kind: f.FoundIn.Kind, scope: f.Object, field: f.Field})
		index := len(groups)
		if known := slices.IndexFunc(causes, func(c cause) bool { _, ok := groupOf[c]; return ok }); known >= 0 {
			index = groupOf[causes[known]]
		} else {
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], f)
		for _, c := range causes {
			groupOf[c] = index
		}
	}
	return groups
}

// merged is the first finding of a group, which then speaks for all.
func merged(group []objectFinding) objectFinding {
	first := group[0]
	first.Marks = nil
	holders := map[ident.Object]bool{}
	for _, f := range group {
		holders[f.FoundIn] = true
		first.Marks = append(first.Marks, f.Marks...)
	}
	if first.FoundIn != first.Object || len(holders) > 1 {
		first.Message += " It stands in " + english.AndMore([]string{first.FoundIn.String()}, len(holders)-1) + "."
	}
	first.Key += first.FoundIn.Kind
	first.owner = ident.Object{}
	return first
}
