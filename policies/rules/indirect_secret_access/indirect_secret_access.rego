# METADATA
# title: A subject reaches Secrets that it has no right to read
# description: >-
#   A subject has no direct right to some Secrets, and reaches them all the same: by running a pod,
#   entering one, or becoming another identity. A review of who has `get` on Secrets misses it.
# schemas:
#   - input: schema.subject
# custom:
#   severity: medium
#   brief: true
#   rank: 6
#   needs: [indirect.any]
#   quotes: [name, indirect]
#   fix: >-
#     Treat the subject as a reader, take the right away, or move the Secrets to another namespace.
package rules.indirect_secret_access

import data.lib.reach

findings contains {
	"message": sprintf(
		"%s can get at %s, with no right to read them.",
		[input.name, reach.phrase(input.indirect)],
	),
	"fix": concat(" ", [
		"Treat the subject as a reader, take the right away, or move the Secrets to another namespace.",
		reach.advice(input.name),
	]),
	"through": "indirect",
} if {
	input.indirect.any
}
