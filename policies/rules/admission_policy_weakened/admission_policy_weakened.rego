# METADATA
# title: An admission policy no longer closes a route
# description: >-
#   Against the base or baseline, a ValidatingAdmissionPolicy that kept someone from a Secret's pods or
#   tokens is gone, refuses less, has lost its Deny binding, or can be undone by someone whom it held.
# schemas:
#   - input: schema.policy
# custom:
#   severity: high
#   fix: >-
#     Restore the policy and its bindings, or accept the change if it is meant.
package rules.admission_policy_weakened

import data.lib.words

findings contains {"message": concat(" ", array.concat([change], gains))} if {
	gains := [sprintf("By that, %s can reach more Secrets.", [words.some_of(input.gainers)]) | count(input.gainers) > 0]
}

default change := "Somebody whom the policy held can now get round it."

change := sprintf("The policy is gone, which allows %s.", [input.allows]) if {
	input.removed
	input.allows != ""
}

change := sprintf("The policy now allows %s.", [input.allows]) if {
	not input.removed
	input.allows != ""
}
