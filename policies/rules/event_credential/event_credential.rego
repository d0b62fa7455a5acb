# METADATA
# title: An Event holds a credential
# description: >-
#   A password, token or private key stands in the message of an Event, as when a controller quotes a URL in
#   an error. The role `view` reads Events, and log collectors keep them. All Events of a namespace with one
#   credential are one finding.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [literals.event]
#   reads: [candidates]
#   audience: true
#   fix: >-
#     Rotate the credential, and keep it out of the URL or command that the message quotes. Events expire,
#     but copies in logs do not.
package rules.event_credential

import data.lib.credential

findings contains {
	"field": c.field,
	"key": c.item,
	"location": c.location,
	"message": sprintf("An Event holds %s. Roles such as view read Events.", [credential.what(c)]),
} if {
	some c in input.candidates
	c.area == "event"
}
