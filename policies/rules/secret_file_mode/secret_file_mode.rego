# METADATA
# title: A Secret is mounted readable by all
# description: >-
#   A Secret's files are mounted with a mode that lets every user in the container read them. Kubernetes'
#   default, 0644, is reported only if the settings give this rule a severity.
# schemas:
#   - input: schema.workload
# custom:
#   severity: low
#   needs: [sources.mode]
#   reads: [sources]
#   fix: >-
#     Set the volume's defaultMode to 0400, or to 0440 with an fsGroup.
package rules.secret_file_mode

import data.lib.words

findings contains {
	"location": open[0].location,
	"message": sprintf(
		"It mounts Secret %s so that every user in the container can read the files.",
		[words.some_of([source.name | some source in open])],
	),
} if {
	open := [source |
		some source in input.sources
		source.kind == "Secret"
		bits.and(source.mode, 4) != 0
		_reported(source.mode)
	]
	count(open) > 0
}

# 420 is 0644.
_reported(mode) if mode != 420

_reported(_) if "secret-file-mode" in data.rated_rules
