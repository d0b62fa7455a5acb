# METADATA
# title: A role adds access to Secrets to the built-in view role
# description: >-
#   A ClusterRole that is aggregated into `view` reads Secrets, or opens another route to them. People bind
#   `view` because it shows no Secret, so all of them become readers, in bindings that the input may not hold.
# schemas:
#   - input: schema.role
# custom:
#   severity: high
#   needs: [aggregatedInto]
#   fix: >-
#     Move the rule to a role that is aggregated into `edit`, or bind it to those who need it.
package rules.view_role_secret_access

findings contains {
	"location": open[0].location,
	"message": sprintf(
		"It adds %s on %s to view, so everyone who is bound to view can reach Secrets (route %s).",
		[open[0].verb, open[0].resource, open[0].route],
	),
} if {
	"view" in input.aggregatedInto
	open := [route | some route in input.routes; route.level != "conditional"]
	count(open) > 0
}
