# METADATA
# title: An etcd snapshot holds a Secret in clear
# description: >-
#   The file given to `--etcd-snapshot` holds a Secret unencrypted, in its latest revision or in an
#   earlier one. Compacting leaves those in the file's free pages until etcd is defragmented.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [secret.stored]
#   fix: >-
#     Switch on encryption, rewrite the Secrets, compact and defragment etcd, and destroy older backups.
package rules.etcd_plaintext_secret

import data.lib.words

findings contains "The snapshot holds this Secret in clear. Whoever has the file has its values." if _current

findings contains {
	"message": sprintf(
		"The snapshot holds %s of this Secret in clear. Whoever has the file has those values.",
		[words.plural(input.secret.stored.oldClear, "earlier revision")],
	),
	"fix": sprintf("%s, take a new backup, and destroy the older ones.", [_remedy]),
} if {
	not _current
	input.secret.stored.oldClear > 0
}

default _remedy := "Compact and defragment etcd"

_remedy := "Compacting has left it in free pages. Defragment each member of etcd" if {
	input.secret.stored.freed == input.secret.stored.oldClear
}

_current if {
	input.secret.stored.clear
	not input.secret.stored.deleted
}
