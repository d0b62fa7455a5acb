# METADATA
# title: A Secret's value also stands somewhere else
# description: >-
#   The value of a Secret also stands in a ConfigMap, a workload or an annotation, where more people can
#   read it. It needs the values: files, or a live cluster with `--read-values`. Short and common values
#   are ignored.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [copies]
#   fix: >-
#     Refer to the Secret instead of copying its value, and rotate it.
package rules.secret_value_copied

import data.lib.words

findings contains {
	"field": field,
	"location": first.location,
	"message": sprintf(
		"It holds the value of %s. Whoever can view this %s has it, with no right to Secrets.",
		[words.some_of(sources), input.object.kind],
	),
} if {
	some field in {c.field | some c in input.copies}
	copies := [c | some c in input.copies; c.field == field]
	first := copies[0]
	sources := {sprintf("key %s of Secret %s/%s", [c.key, c.secret.namespace, c.secret.name]) | some c in copies}
}
