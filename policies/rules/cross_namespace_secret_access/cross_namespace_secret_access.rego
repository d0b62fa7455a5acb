# METADATA
# title: A ServiceAccount can read Secrets outside its namespace
# description: >-
#   A ServiceAccount reaches Secrets of another namespace. So does everyone who can run a pod in its
#   own.
# schemas:
#   - input: schema.subject
# custom:
#   severity: medium
#   brief: true
#   rank: 4
#   needs: [foreign.any]
#   quotes: [name, home, foreign]
#   fix: >-
#     Remove the ServiceAccount from the binding, or narrow the role with resourceNames.
package rules.cross_namespace_secret_access

import data.lib.reach

findings contains {
	"message": sprintf(
		"%s can read %s, outside its namespace. So can anyone who runs a pod in %s.",
		[input.name, reach.phrase(input.foreign), input.home],
	),
	"fix": concat(" ", [
		"Remove the ServiceAccount from the binding, or narrow the role with resourceNames.",
		reach.advice(input.name),
	]),
	"through": "foreign",
} if {
	input.foreign.any
}
