# METADATA
# title: An object's status holds a credential
# description: >-
#   A controller has written a password, token or private key into the `status` of a custom resource, or
#   into a message of a pod or a workload, such as a termination message. Whoever can get the object reads
#   it.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [literals.status]
#   reads: [candidates]
#   audience: true
#   fix: >-
#     Rotate the credential, and have the controller keep it in a Secret or leave it out of its messages.
package rules.status_credential

import data.lib.credential

findings contains {
	"field": c.field,
	"key": c.item,
	"location": c.location,
	"message": sprintf(
		"%s holds %s. Anyone who can view the object reads its status.",
		[credential.place(c), credential.what(c)],
	),
} if {
	some c in input.candidates
	c.area == "status"
}
