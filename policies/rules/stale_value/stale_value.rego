# METADATA
# title: Running pods hold a value that has since changed
# description: >-
#   A running container took a Secret or ConfigMap by `env`, `envFrom` or `subPath` before its data last
#   changed. Those are fixed at the start, so a rotated password lives on. It is low for a ConfigMap.
# schemas:
#   - input: schema.workload
# custom:
#   severity: medium
#   needs: [sources.stalePods]
#   fix: >-
#     Restart the workload.
package rules.stale_value

import data.lib.kubectl
import data.lib.words

findings contains {
	"field": sprintf("%s/%s", [source.kind, source.name]),
	"severity": {"Secret": "medium", "ConfigMap": "low"}[source.kind],
	"location": source.location,
	"message": sprintf(
		"%s took %s %s before it last changed, and may still hold the old values.",
		[words.plural(source.stalePods, "running pod"), source.kind, source.name],
	),
	"fix": _fix,
} if {
	some source in input.sources
	source.stalePods > 0
}

default _fix := "Delete its pods, so that they are made anew."

_fix := sprintf("Run `kubectl rollout restart %s`.", [kubectl.target(input.object)]) if {
	input.object.kind in {"Deployment", "StatefulSet", "DaemonSet"}
} else := sprintf("Run `kubectl delete %s`, and create it again.", [kubectl.target(input.object)]) if {
	input.object.kind == "Pod"
}
