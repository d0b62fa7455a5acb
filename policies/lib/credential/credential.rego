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
	c.context != "secret-data"
	role := keys.role(c)
	c.kind in _evidence(role, c)
	not _names_a_key(role, c)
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
# description: How to remove an annotation, to start a sentence. One that goes by its position has no command.
removal(obj, annotation) := sprintf("Remove the annotation with `kubectl edit %s`", [kubectl.target(obj)]) if {
	startswith(annotation, "#")
} else := sprintf("Run `%s`", [kubectl.unannotate(obj, annotation)])

_literal := {"number", "term", "name", "word", "phrase", "mixed", "random"}

# A comment shows examples. One that is random and stands under its key was more likely in use.
_live(c) if {
	not c.commented
	not _two_words_of_a_message(c)
}

_live(c) if {
	c.kind == "random"
	c.context != "login-file"
}

# "Password rotated" is no line of a server's configuration.
_two_words_of_a_message(c) if {
	c.area in {"event", "status"}
	c.context == "directive"
}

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
	not _suspect_in_secret(c)
}

# A value in a Secret starts out suspect, so either its key or its own look is enough. Secrets hold plain settings too.
_suspect_in_secret(c) if keys.suggestive(c)

_suspect_in_secret(c) if {
	_looks_secret(c)
	not keys.harmless(c)
}

_suspect_in_secret(c) if c.spelling == "decorated"

# A weak password is spelt as some settings are, so its key must be able to name an account, as in `alice: tulip42`.
_suspect_in_secret(c) if {
	c.guessable
	keys.may_be_an_account(c)
}

_looks_secret(c) if c.kind == "random"

# An access key such as minio123 is a user's name.
_looks_secret(c) if {
	c.passwordLike
	not keys.open(c)
}

# As in supersecret. With dashes it would be the name of a Secret.
_looks_secret(c) if {
	c.kind == "term"
	c.spelling == ""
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

_evidence("signing", _) := _literal

_evidence("token", c) := _literal - {"phrase"} if keys.qualified(c)

_evidence("token", c) := {"mixed", "random"} if not keys.qualified(c)

_evidence("secret", c) := _literal - {"phrase"} if _is_the_secret(c)

_evidence("secret", c) := {"mixed", "random"} if not _is_the_secret(c)

_evidence("near-password", _) := {"mixed", "random"}

_evidence("key", _) := {"random"}

# APP_SECRET=tulip is the secret, and TLS_SECRET=tulip or APP_SECRET=app-secret names one.
_is_the_secret(c) if {
	keys.own_secret(c)
	c.spelling != "dashed"
}

# As in `credentials: [{type: password, value: tulip}]`.
_is_the_secret(c) if {
	c.words == ["value"]
	c.spelling != "dashed"
}

# As in `credentials: {accessKey: ann, secret: password}`.
_is_the_secret(c) if {
	c.parents == ["credentials"]
	c.spelling == "noun"
}

# An application's own file seldom knows of Secrets.
_is_the_secret(c) if {
	c.line > 0
	c.words == ["secret"]
	c.kind == "term"
	c.spelling != "dashed"
}

_wordy := {"term", "name", "word"}

_tables_of_names := {
	"keys", "ref", "refs", "existing", "mapping", "mappings",
	"fields", "columns", "attributes", "labels", "headers",
}

# As in `existingSecret: db` beside `password: db-password`, or `secretName: db` beside `secretKey: username`.
_names_a_key(_, c) if {
	c.besideName
	c.kind == "term"
	c.spelling in {"dashed", "joined"}
}

_names_a_key(role, c) if {
	c.besideName
	c.kind in _wordy
	role != "password"
}

_names_a_key(_, c) if {
	c.besideName
	c.kind == "mixed"
	c.key in {"key", "secretKey"}
}

_names_a_key("secret", c) if {
	c.spelling == "dashed"
	upper(c.key) != c.key
}

_names_a_key(_, c) if {
	c.kind in _wordy
	some word in c.parents
	word in _tables_of_names
}

# `secretKey: password` names a key of a Secret. `SECRET_KEY=dev-secret` is the key.
_names_a_key(_, c) if {
	c.kind == "term"
	c.spelling != ""
	array.slice(c.words, count(c.words) - 2, 99) == ["secret", "key"]
	not regex.match(`(?i)^((django|flask|app|jwt|session|minio|s3|aws)_)?secret_key$|s3a?\.`, c.key)
}

_names_a_key(_, c) if {
	c.kind in _wordy
	keys.of_a_secret(c)
}

# A key service never gives its keys out, so `gcpckms: {crypto_key: unsealer}` can only name one.
_names_a_key(role, c) if {
	role in {"signing", "key"}
	c.kind in _wordy
	keys.of_a_service(c)
}

# As in `clientSecret: {name: oidc, key: secret}`.
_names_a_key(_, c) if {
	c.words == ["key"]
	c.kind == "term"
}

# Resources and annotations refer to Secrets all the time, as in `clientSecret: oidc-secret`. Variables seldom do.
_names_a_key(role, c) if {
	c.area in {"resource", "annotation", "status"}
	c.field == c.entryField
	upper(c.key) != c.key
	_as_a_name(role, c)
}

_as_a_name("signing", c) if {
	c.area == "annotation"
	c.spelling == "dashed"
}

# A controller's annotation names a Secret, as in `nginx.ingress.kubernetes.io/auth-secret: mycredentials`.
_as_a_name(_, c) if {
	c.kind in _wordy
	regex.match(`/.*-secret$`, c.key)
}

_as_a_name(role, c) if {
	role != "password"
	c.kind == "term"
	c.spelling == "dashed"
}

# The key of a Secret may have an underscore, but its name may not: `client_secret: shop_secret` is the secret.
_as_a_name(role, c) if {
	role != "password"
	c.kind == "term"
	c.spelling == "joined"
	not endswith(lower(c.key), "secret")
}

# As in `secret: cert3`.
_as_a_name("secret", c) if {
	c.kind == "mixed"
	not c.passwordLike
	endswith(lower(c.key), "secret")
}

# As in `credentialsSecret: {secretKey: s3key}`.
_as_a_name(_, c) if {
	c.key == "secretKey"
	c.kind != "random"
	not c.passwordLike
	endswith(concat(" ", c.parents), " secret")
}

# Operators call the Secret with a login authSecret.
_as_a_name("signing", c) if {
	c.words == ["auth", "secret"]
	c.spelling == "dashed"
}

# As in `authKey: auth`.
_as_a_name("token", c) if {
	c.spelling == "noun"
	endswith(c.key, "Key")
}

_as_a_name(role, c) if {
	c.words == ["secret"]
	c.kind in _wordy
	not _is_the_secret(c)
	not _chosen_for_signing(role, c)
}

# As in `jwt: {secret: supersecret}`.
_chosen_for_signing("signing", c) if {
	c.kind == "term"
	c.spelling == ""
	c.parents != ["auth"]
}
