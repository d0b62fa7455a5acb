# METADATA
# title: A role leaves out get, and reads Secrets all the same
# description: >-
#   A subject has `list`, `watch`, `patch`, `delete` or `deletecollection` on Secrets and not `get`, so
#   its author likely believed that values stay hidden. The reply to each of these holds the values.
# schemas:
#   - input: schema.subject
# custom:
#   severity: medium
#   brief: true
#   rank: 7
#   needs: [unintended.any]
#   quotes: [name, unintended]
#   fix: >-
#     Drop the verb, or treat the subject as a reader: RBAC has no right to names alone.
package rules.unintended_secret_read

import data.lib.reach

findings contains {
	"message": sprintf(
		"%s lacks get, but can read %s: the reply to its request holds the values.",
		[input.name, reach.phrase(input.unintended)],
	),
	"fix": concat(" ", [
		"Drop the verb, or treat the subject as a reader: RBAC has no right to names alone.",
		reach.advice(input.name),
	]),
	"through": "unintended",
} if {
	input.unintended.any
}
