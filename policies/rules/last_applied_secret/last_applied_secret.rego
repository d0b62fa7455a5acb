# METADATA
# title: A Secret's annotation holds a copy of its values
# description: >-
#   kubectl and other deployers keep what they applied in an annotation. It holds `stringData` in plain
#   text, keeps a value after a rotation, and shows in tools that mask only `data`. A current copy in
#   base64 is medium.
# schemas:
#   - input: schema.object
# custom:
#   severity: high
#   needs: [secret.applied, literals.annotation]
#   reads: [object.group, object.kind, observed, secret.applied, candidates]
#   quotes: [object.namespace, object.name]
#   fix: >-
#     Remove the annotation, then apply with --server-side, which alone does not remove it. Rotate the
#     values if the copy has travelled.
package rules.last_applied_secret

import data.lib.credential
import data.lib.words

findings contains object.union(_harm(copy), {
	"field": copy.field,
	"location": copy.location,
	"fix": _fix(copy.annotation),
}) if {
	some copy in input.secret.applied
}

findings contains {
	"field": c.field,
	"key": c.item,
	"location": c.location,
	"message": sprintf("Annotation %s holds %s. %s", [c.entry, credential.what(c), _why]),
	"fix": _fix(c.entry),
} if {
	input.secret
	some c in input.candidates
	c.area == "annotation"
}

_why := "Tools that mask a Secret's data show its annotations."

_harm(copy) := {"message": sprintf(
	"Annotation %s still holds the value that %s had before it was replaced. %s",
	[copy.annotation, words.some_of(copy.replaced), _why],
)} if {
	count(copy.replaced) > 0
} else := {"message": sprintf(
	"Annotation %s holds %s in plain text. %s",
	[copy.annotation, words.some_of(copy.clear), _why],
)} if {
	count(copy.clear) > 0
} else := {"severity": "medium", "message": sprintf(
	"Annotation %s holds a base64 copy of %s, and will keep it after a rotation. %s",
	[copy.annotation, words.some_of(copy.encoded), _why],
)}

_fix(annotation) := "Remove the annotation from the manifest, and rotate the values." if {
	not input.observed
} else := sprintf(
	"%s. From then on apply with --server-side, which alone does not remove it. %s",
	[credential.removal(input.object, annotation), "Rotate the values if the copy has travelled."],
) if {
	startswith(annotation, "kubectl.")
} else := sprintf(
	"%s, stop the tool that wrote it from deploying this Secret, and rotate the values if the copy has travelled.",
	[credential.removal(input.object, annotation)],
)
