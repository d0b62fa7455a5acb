# METADATA
# title: A conditional route to Secrets is open
# description: >-
#   A subject reaches Secrets if something holds that the input does not show, such as an operator being
#   installed or admission control allowing a privileged pod.
# schemas:
#   - input: schema.subject
# custom:
#   severity: low
#   brief: true
#   rank: 8
#   needs: [conditional.any]
#   quotes: [name, conditional]
#   fix: >-
#     Check the condition of the chain. If it holds, take the right away.
package rules.conditional_secret_access

import data.lib.reach

findings contains {
	"message": sprintf(
		"%s could read %s, if the condition of its chain holds.",
		[input.name, reach.phrase(input.conditional)],
	),
	"through": "conditional",
} if {
	input.conditional.any
}
