# METADATA
# description: Helpers that write kubectl commands which are safe to paste into a shell.
package lib.kubectl

# METADATA
# description: Text as one word of a POSIX shell.
quote(text) := text if {
	_is_plain(text)
} else := concat("", ["'", replace(text, "'", `'"'"'`), "'"])

# METADATA
# description: >-
#   An object as kubectl's arguments, such as "secret/db -n prod", with the flags by which this run chose its cluster.
target(obj) := _words(array.flatten([_resource(obj), _namespace(obj), _kubectl_flags]))

# METADATA
# description: A command of this tool on the same input as this run.
audit(args) := _words(array.flatten(["kubectl", "secret-audit", args, _audit_flags]))

# Nearly every command needs no quotes, which one match shows for all of its words.
_words(list) := concat(" ", list) if {
	not "" in list
	_is_plain(concat("", list))
} else := concat(" ", [quote(word) | some word in list])

_is_plain(text) if regex.match(`^[\w@%+=:,./-]+$`, text)

# A custom kind needs its group: "service/web" is not Knative's.
_resource(obj) := sprintf("%s.%s/%s", [lower(obj.kind), obj.group, obj.name]) if {
	obj.group != ""
} else := sprintf("%s/%s", [lower(obj.kind), obj.name])

_namespace(obj) := ["-n", obj.namespace] if {
	obj.namespace != ""
} else := []

default _kubectl_flags := []

_kubectl_flags := data.run.kubectl_flags

default _audit_flags := []

_audit_flags := data.run.audit_flags

# METADATA
# description: The command that removes an annotation from an object.
unannotate(obj, annotation) := sprintf("kubectl annotate %s %s", [target(obj), quote(concat("", [annotation, "-"]))])
