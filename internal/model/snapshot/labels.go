package snapshot

import (
	"strings"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/redact"
)

// redactLabels withholds what decoding an object withholds today. Earlier releases saved labels and selectors as they
// were written, and copied some of them into other fields.
func redactLabels(inv *inventory.Inventory) {
	for i := range inv.Namespaces {
		ns := &inv.Namespaces[i]
		ns.Labels = redact.Labels(ns.Labels)
		ns.Enforce = redact.LabelValue("enforce", ns.Enforce)
	}
	for i := range inv.Roles {
		redactMarks(&inv.Roles[i].Marks)
		inventory.RedactSelectors(inv.Roles[i].Selectors)
	}
	for i := range inv.Bindings {
		redactMarks(&inv.Bindings[i].Marks)
	}
	for i := range inv.Secrets {
		words := strings.Split(inv.Secrets[i].Deployer, " ")
		for j, word := range words {
			words[j] = redact.LabelValue("name", word)
		}
		inv.Secrets[i].Deployer = strings.Join(words, " ")
	}
	for _, fields := range inv.Readings {
		for _, items := range fields.Values {
			for i, item := range items {
				// Of all settings, only a selector that compares values has one of these.
				compares := strings.Contains(item, "=") || strings.Contains(item, "in (")
				if compares && redact.WithholdsSelector(item) {
					items[i] = addons.Unknown
				}
			}
		}
	}
}

func redactMarks(marks *inventory.Marks) {
	marks.Labels = redact.Labels(marks.Labels)
	marks.Annotations = inventory.DeployerAnnotations(marks.Annotations)
}
