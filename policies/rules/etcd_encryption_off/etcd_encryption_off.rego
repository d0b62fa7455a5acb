# METADATA
# title: Secrets are written to etcd in clear
# description: >-
#   The API server has no encryption configuration, or the provider that writes Secrets is `identity`.
#   Whoever reads etcd's disk or a backup has every Secret.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [encryption]
#   audience: false
#   fix: >-
#     Give kube-apiserver --encryption-provider-config with kms v2 or secretbox first for secrets, then
#     rewrite them: `kubectl get secrets -A -o json | kubectl replace -f -`.
package rules.etcd_encryption_off

findings contains {
	"field": input.encryption.field,
	"location": input.encryption.location,
	"message": sprintf(
		"%s, so whoever reads etcd's disk or a backup has every Secret.",
		[_cause[input.encryption.source]],
	),
} if {
	input.encryption.provider == "identity"
}

_cause := {
	"flags": "kube-apiserver runs without --encryption-provider-config",
	"kubeadm": "kubeadm starts kube-apiserver without encryption-provider-config",
	"configuration": "No provider that encrypts comes first for Secrets",
}
