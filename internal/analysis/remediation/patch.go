package remediation

import (
	"reflect"
	"slices"
	"strconv"

	"secret-audit/internal/model/inventory"
)

// patchOperation is one step of a JSON Patch (RFC 6902).
//
// Subjects and rules have no key, so a patch addresses them by index. It first tests that the item there is the one
// that was read, and works from the end of the list, so that a removal moves no item that is still to come.
type patchOperation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// subjectsPatch removes the subjects that a binding has lost. It tests field by field, since the server adds an apiGroup.
func subjectsPatch(before, after []inventory.Subject) []patchOperation {
	var patch []patchOperation
	for i, subject := range slices.Backward(before) {
		if slices.Contains(after, subject) {
			continue
		}
		at := "/subjects/" + strconv.Itoa(i)
		patch = append(patch, patchOperation{Op: "test", Path: at + "/kind", Value: subject.Kind})
		patch = append(patch, patchOperation{Op: "test", Path: at + "/name", Value: subject.Name})
		if subject.Namespace != "" {
			patch = append(patch, patchOperation{Op: "test", Path: at + "/namespace", Value: subject.Namespace})
		}
		patch = append(patch, patchOperation{Op: "remove", Path: at})
	}
	return patch
}

// rulesPatch edits the rules that differ. In after, an emptied rule keeps its place, and new rules follow the others.
func rulesPatch(before, after []inventory.Rule) []patchOperation {
	var patch []patchOperation
	for i, rule := range slices.Backward(before) {
		if reflect.DeepEqual(rule.PolicyRule, after[i].PolicyRule) {
			continue
		}
		at := "/rules/" + strconv.Itoa(i)
		edit := patchOperation{Op: "replace", Path: at, Value: after[i].PolicyRule}
		if isEmpty(after[i]) {
			edit = patchOperation{Op: "remove", Path: at}
		}
		patch = append(patch, patchOperation{Op: "test", Path: at, Value: rule.PolicyRule}, edit)
	}
	for _, rule := range after[len(before):] {
		if !isEmpty(rule) {
			patch = append(patch, patchOperation{Op: "add", Path: "/rules/-", Value: rule.PolicyRule})
		}
	}
	return patch
}
