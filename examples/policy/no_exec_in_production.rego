# METADATA
# title: Someone may exec into production
# schemas: [{input: schema.subject}]
# custom: {severity: high, fix: Take pods/exec out of the role or remove the subject from the binding.}
package rules.no_exec_in_production

findings contains {
	"message": sprintf("%s may exec into pods of namespace %s.", [input.name, route.namespace]),
	"key": route.namespace,
	"binding": route.binding,
	"location": route.location,
} if {
	not input.name in _on_call
	some route in input.routes
	route.route == "pod-exec"
	_in_production(route)
}

_in_production(route) if route.namespace == "*"

_in_production(route) if route.namespaceLabels.env == "production"

_on_call contains name if some name in data.parameters.on_call
