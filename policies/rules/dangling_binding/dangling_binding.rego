# METADATA
# title: A grant waits for a ServiceAccount or role that does not exist
# description: >-
#   A binding names a ServiceAccount or a role that is absent. Whoever creates
#   an object of that name later gets the grant, or decides what it gives.
# schemas:
#   - input: schema.binding
# custom:
#   severity: low
#   needs: [roleMissing, missingAccounts]
#   fix: Remove the subject or the binding, or create what it names.
package rules.dangling_binding

import data.lib.kubectl

findings contains {
	"field": "roleRef",
	"message": sprintf(
		"%s %s does not exist. Whoever creates it decides what this binding's subjects may do.",
		[input.role.kind, input.role.name],
	),
	"fix": sprintf("Create the role, or run `kubectl delete %s`.", [kubectl.target(input.object)]),
} if {
	input.roleMissing
}

findings contains {
	"field": sprintf("subjects[%s/%s]", [account.namespace, account.name]),
	"message": sprintf(
		"ServiceAccount %s/%s does not exist. Whoever creates it gets %s %s.",
		[account.namespace, account.name, input.role.kind, input.role.name],
	),
	"fix": "Remove the subject from the binding, or create the account.",
} if {
	some account in input.missingAccounts
}
