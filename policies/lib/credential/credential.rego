# METADATA
# description: Decides whether a candidate is a credential. A key's name alone never is.
package lib.credential

import data.lib.keys
import data.lib.kubectl

# METADATA
# description: What a candidate is, such as "a password". It is undefined for one that is no credential.
what(c) := "a private key" if {
	c.kind == "private-key"
} else := sprintf("a token (%s)", [c.provider]) if {
	c.provider != ""
} else := _literal_as(c) if {
	c.kind in _literal
	_live(c)
}

_literal_as(c) := _by_context[c.context] if {
	_fits_context(c)
} else := noun if {
	role := keys.role(c)
	c.kind in _evidence(role, c)
	not _names_a_key(c)
	noun := _nouns[role]
}

# METADATA
# description: A candidate's place, for the start of a sentence.
place(c) := sprintf("Line %d of %s", [c.line, c.entry]) if {
	c.line > 0
} else := sprintf("Entry %s", [c.entry]) if {
	startswith(c.entry, "#")
} else := c.entry if {
	c.entry != ""
} else := "The command line"

# METADATA
# description: How to remove an annotation, for the start of a sentence. One that is known by its position has no command.
removal(obj, annotation) := sprintf("Remove the annotation with `kubectl edit %s`", [kubectl.target(obj)]) if {
	startswith(annotation, "#")
} else := sprintf("Run `%s`", [kubectl.unannotate(obj, annotation)])

_literal := {"number", "term", "name", "word", "phrase", "mixed", "random"}

# A comment shows examples, and seldom a random one.
_live(c) if not c.commented

_live(c) if c.kind == "random"

_by_context := {
	"url": "a password in a URL",
	"header": "an authorization header",
	"sql": "a password",
	"command": "a password",
	"login-file": "a password",
	"secret-data": "a Secret's value",
}

default _fits_context(_) := true

_fits_context(c) := c.kind in {"mixed", "random", "name", "term"} if c.context == "header"

_fits_context(c) := false if {
	c.context == "secret-data"
	keys.open(c)
}

_nouns := {
	"password": "a password",
	"near-password": "a password",
	"signing": "a secret key",
	"token": "a token",
	"secret": "a secret",
	"key": "a key",
}

# The vaguer the key, the more the value itself must look like a credential.
_evidence("password", _) := _literal

_evidence("signing", _) := _literal - {"number"}

_evidence("token", c) := {"term", "name", "word", "mixed", "random"} if keys.qualified(c)

_evidence("token", c) := {"mixed", "random"} if not keys.qualified(c)

_evidence("secret", _) := {"mixed", "random"}

_evidence("near-password", _) := {"mixed", "random"}

_evidence("key", _) := {"random"}

# As in `existingSecret: db` beside `password: db-password`.
_names_a_key(c) if {
	c.kind in {"term", "name", "word"}
	c.besideName
}

_names_a_key(c) if {
	c.kind in {"term", "name", "word"}
	some word in c.parents
	word in {"keys", "ref", "refs", "mapping", "mappings", "fields", "columns", "attributes", "labels", "headers"}
}

# `secretKey: password` names a key of a Secret. `SECRET_KEY=dev-secret` is the key.
_names_a_key(c) if {
	c.kind == "term"
	array.slice(c.words, count(c.words) - 2, 99) == ["secret", "key"]
	not regex.match(`(?i)^((django|flask|app|jwt|session|minio|s3)_)?secret_key$`, c.key)
}
