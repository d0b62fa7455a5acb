# METADATA
# title: A Secret's values lie in the scanned files
# description: >-
#   A Secret manifest, a secretGenerator or an EncryptionConfiguration holds its values in plain text or
#   base64, so everyone with the repository has them. SOPS, SealedSecret, ExternalSecret, placeholders,
#   dumps of a cluster and values that hold no credential do not count.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [literals.secret]
#   reads: [candidates]
#   fix: >-
#     Encrypt it with SOPS or Sealed Secrets, or fetch it with an ExternalSecret. Rotate the value: git
#     keeps its history.
package rules.plaintext_secret_manifest

import data.lib.credential

# A value has one finding, however many credentials it holds.
findings contains {
	"field": field,
	"location": first.location,
	"message": sprintf(
		"The value of %s lies unencrypted in this file. Everyone with the repository has it.",
		[first.entry],
	),
} if {
	some field in {c.entryField | some c in _credentials}
	first := [c | some c in _credentials; c.entryField == field][0]
}

_credentials := [c | some c in input.candidates; c.area == "secret"; credential.what(c)]
