# METADATA
# title: Secrets are encrypted with a weak provider
# description: >-
#   The provider that writes Secrets is `aescbc`, which is open to padding oracle attacks, or KMS v1,
#   which is deprecated. It is low for `aesgcm`, whose key must be rotated every 200,000 writes.
# schemas:
#   - input: schema.object
# custom:
#   severity: medium
#   needs: [encryption]
#   audience: false
#   fix: >-
#     Put kms with apiVersion v2, or secretbox, first in the list, then rewrite the Secrets.
package rules.etcd_weak_provider

findings contains object.union(_weakness[input.encryption.provider], {
	"field": input.encryption.field,
	"location": input.encryption.location,
})

_weakness := {
	"aescbc": {"message": "aescbc writes Secrets. It has no integrity check, and is open to padding oracle attacks."},
	"kms-v1": {"message": "KMS v1 writes Secrets. It is deprecated, and off by default since Kubernetes 1.29."},
	"aesgcm": {"severity": "low", "message": "aesgcm writes Secrets. Its key must be rotated every 200,000 writes."},
}
