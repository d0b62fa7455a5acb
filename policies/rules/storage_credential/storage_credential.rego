# METADATA
# title: A storage class or a volume holds a credential
# description: >-
#   A password, token or private key stands in the parameters, attributes or mount options of a
#   StorageClass, a PersistentVolume or a pod's own CSI volume. These are not encrypted with Secrets, and
#   every node reads its volumes.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [literals.storage]
#   reads: [candidates]
#   audience: true
#   fix: >-
#     Move the value to a Secret, name that in the driver's parameter or in nodeStageSecretRef or
#     nodePublishSecretRef, and rotate it.
package rules.storage_credential

import data.lib.credential

findings contains {
	"field": c.field,
	"key": c.item,
	"location": c.location,
	"message": sprintf(
		"%s holds %s. Storage options are not protected as Secrets are.",
		[credential.place(c), credential.what(c)],
	),
} if {
	some c in input.candidates
	c.area == "storage"
}
