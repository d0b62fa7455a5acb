# METADATA
# title: An earlier revision of a workload holds a credential
# description: >-
#   A ControllerRevision keeps an earlier template of a StatefulSet or a DaemonSet, with a credential that
#   the workload no longer has. The role `view` reads it. All revisions of a workload with one credential
#   are one finding.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [literals.revision]
#   reads: [candidates]
#   audience: true
#   fix: >-
#     Rotate the credential, and delete the ControllerRevisions that hold it.
package rules.revision_credential

import data.lib.credential

findings contains {
	"field": c.field,
	"key": c.item,
	"location": c.location,
	"message": sprintf(
		"%s holds %s in a revision. Roles such as view read revisions.",
		[credential.place(c), credential.what(c)],
	),
} if {
	some c in input.candidates
	c.area == "revision"
}
