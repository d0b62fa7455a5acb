# METADATA
# description: Reads what a key says about its value, from its words.
package lib.keys

# METADATA
# description: >-
#   What a candidate's key claims to hold: password, near-password, signing, token, secret or key.
#   It is undefined for a key that only speaks of one, such as PASSWORD_FILE or token_url.
role(c) := found if {
	phrase := _phrase(c)
	found := _role(phrase)
	not _about(found, phrase)
	not _label(c)
	not _upstream(c)
	not _in_a_table_of_facts(c)
}

# METADATA
# scope: document
# description: Whether a token's key says what it is for, as API_TOKEN does and token does not.
qualified(c) if {
	regex.match(`(api|auth|access|admin|bearer|root|bot|refresh|private|vault|hec|join) ?(token|key)`, _phrase(c))
}

qualified(c) if regex.match(`(^| )(secure json data|credentials?|authentication|user)$`, concat(" ", c.parents))

qualified(c) if regex.match(`^([A-Z\d_]+_)?TOKEN$`, c.key)

# METADATA
# scope: document
# description: Whether a key names a setting, or what is commonly kept beside a credential, such as a user or a host.
harmless(c) if {
	phrase := regex.replace(concat(" ", c.words), `( \d+)+$`, "")
	regex.match(_harmless, phrase)
	not endswith(phrase, "secret id")
}

harmless(c) if regex.match(`(^| )(sha|md) \d`, concat(" ", c.words))

_harmless := sprintf(
	`(^| )(%s|%s)s?$|(account|user|host|bucket|db|client|tenant|app)(name|id)$`,
	[_settings, _neighbours],
)

# These words say something about a thing, and so about a credential too: PASSWORD_FILE, token_ttl.
_settings := concat("", [
	`filename|path|dir|name|ref|id|arn|url|uri|endpoint|length|len|size|policy|policies|regex|pattern|encoder|`,
	`encoding|algorithm|algo|method|type|format|mode|source|provider|field|attribute|attr|column|expiry|expiration|`,
	`age|ttl|timeout|days|interval|label|hint|message|description|prefix|suffix|version|class|plugin|scheme|chars|`,
	`charset|history|location|template|validator|strength|rotation|grant|accessor|audience|issuer|uid|uuid|guid|`,
	`revision|generation|mac|hash|checksum|fingerprint|thumbprint|count|limit|scope`,
])

_neighbours := concat("", [
	`user|username|usr|uname|usuario|login|email|from|expires?|`,
	`(mysql|postgres|mongo) db|(public|publishable|site) key|`,
	`host|hostname|port|server|broker|address|domain|region|zone|bucket|database|dbname|`,
	`schema|topic|queue|channel|namespace|project|tenant|subscription|organization|org|`,
	`realm|cluster|service|image|`,
	`tag|level|environment|driver|protocol|group|role|tz|timezone|locale|gid|ocid|sid|`,
	`crt|cert|certificate|pub|usage .*|jpe?g|png|gif|ico|trust ?store( \w+)*`,
])

# METADATA
# scope: document
# description: Whether a key may be the name of an account, as alice and user1 may, and DB in `DB=shop16` may not.
may_be_an_account(c) if regex.match(`^(user\d+|app|application|broker)$`, c.key)

may_be_an_account(c) if {
	not harmless(c)
	not open(c)
	not regex.match(sprintf(`(^| )(%s)s?( \d+)?$`, [_picked]), concat(" ", c.words))
}

# METADATA
# description: Whether a key holds the kind of key that is no secret, such as an access key or a partition key.
open(c) := regex.match(_open_key, concat(" ", c.words))

# These words pick something by its name. Random text under them is still suspect.
_picked := concat("", [
	`db|keyspace|index|table|collection|catalog|warehouse|vhost|cache|storage|volume|share|container|folder|`,
	`engine|backend|runtime|platform|os|arch|model|codec|cipher|compression|transport|mechanism|theme|`,
	`env|profile|stage|tier|plan|release|branch|repo|repository|workspace|app|application|`,
	`instance|node|pool|network|subnet|interface|device|site|dc|datacenter|target|destination|`,
	`team|owner|sender|account|company|customer|alias|title`,
])

# METADATA
# scope: document
# description: Whether a key claims a credential, or starts or ends with a word that credentials are kept under.
suggestive(c) if role(c)

suggestive(c) if {
	c.words[0] in {"password", "passwd", "pwd"}
	not harmless(c)
	not _about("password", concat(" ", c.words))
	not regex.match(sprintf(`(^| )(%s)( |$)`, [_settings]), concat(" ", c.words))
}

# As in DB_PASS_REPORTING.
suggestive(c) if {
	phrase := concat(" ", c.words)
	regex.match(`(^| )(db|sql|user|admin|root) (pass|pw) `, phrase)
	not harmless(c)
	not _about("password", phrase)
	not regex.match(_descriptor, phrase)
}

suggestive(c) if {
	phrase := _trimmed(c.words)
	regex.match(`(key|cookie|salt|licen[sc]e|(^| )pin)$|^(value|root|admin)$|^(pwd|passw)[a-z]+$`, phrase)
	not _about("key", phrase)
	not regex.match(_open_key, phrase)
}

_hints := `pass|pw|secret|token|key|auth|cred|cookie|salt|licen[sc]e`

# METADATA
# description: Whether a key is a variable such as APP_SECRET, with no word that points to a Secret of Kubernetes.
own_secret(c) if {
	regex.match(`^([A-Z\d_]+_)?SECRET$`, c.key)
	not regex.match(_of_kubernetes, concat(" ", c.words))
}

_of_kubernetes := concat("", [
	`(^| )(tls|ssl|https|ca|certs?|certificate|pull|image|kube|kubeconfig|k 8 s|kubernetes|config|env|creds|`,
	`credentials?|password|keystore|truststore|ssh|git|docker|default|target|source|create|mount|use)( |$)`,
])

# METADATA
# scope: document
# description: Whether a key such as passwordSecretKey holds the key of a Secret under which something is kept.
of_a_secret(c) if regex.match(`(^| )(password|token|user|username|url|host|cert|credentials?) secret key$`, _phrase(c))

of_a_secret(c) if {
	upper(c.key) != c.key
	regex.match(`. secret key$`, concat(" ", c.words))
	not regex.match(_has_secret_key, concat(" ", c.words))
}

# METADATA
# description: Whether a key is one of a key management service, such as kmsCryptoKey, or crypto_key under gcpckms.
of_a_service(c) := regex.match(
	`kms|key ?ring|(^| )(transit|seal|hsm) |(^| )crypto key$`,
	concat(" ", array.concat(c.parents, c.words)),
)

_has_secret_key := concat("", [
	`(^| )(s 3|aws|minio|oss|storage|access|root|admin|api|app|jwt|session|auth|django|flask|`,
	`webserver|security|encryption|signing) secret key$`,
])

# A vague key takes its meaning from the file or the key above it. Kafka lists its logins as user_NAME="password".
_phrase(c) := "snmp community" if {
	c.words == ["community"]
	regex.match(`(?i)snmp`, concat(" ", array.concat(c.parents, [c.field])))
} else := "password" if {
	startswith(c.key, "user_")
	regex.match(`(?i)jaas`, c.field)
} else := "some key" if {
	c.key == "KEY"
} else := concat(" ", c.parents) if {
	c.words == ["key"]
	endswith(concat(" ", c.parents), " key")
} else := _trimmed(array.concat(c.parents, c.words)) if {
	count(c.words) == 1
	c.words[0] in {"key", "value", "secret", "token", "plain", "plaintext", "cleartext", "string", "inline", "default"}
	not regex.match(`(json|ya?ml|toml|ini|conf|cfg|properties|env|xml|sh)$`, concat(" ", c.parents))
} else := concat(" ", array.concat(c.words, ["of", "passwords"])) if {
	regex.match(`^(tokens|api keys)$|(^| )(passwords|auth users)$`, concat(" ", c.parents))
	not harmless(c)
} else := concat(" ", array.concat(c.words, ["key"])) if {
	c.parents in {["credentials"], ["secrets"]}
	not regex.match(_hints, concat(" ", c.words))
	not harmless(c)
} else := _trimmed(c.words)

_trimmed(words) := regex.replace(concat(" ", words), _neutral_ending, "")

_neutral_ending := concat("", [
	`( (\d+|value|val|plain|plaintext|cleartext|text|txt|string|str|inline|default|raw|b|base|hex|encoded|data|`,
	`prod|production|dev|staging|test|old|new|current|previous|primary|secondary|ro|rw))+$`,
])

# These words make the key one about a credential. Most do so only just before its last word: RECAPTCHA_SITE_KEY
# is public, and SITE_ADMIN_PASSWORD is not.
_about(_, phrase) if regex.match(`(^| )(checksum|digest|fingerprint|existing|encrypted|sealed|hashed)( |$)`, phrase)

_about(_, phrase) if regex.match(_asks, phrase)

_about(_, phrase) if regex.match(`^(has|is|use|allow|enable|disable|show|hide|skip|generate|create) `, phrase)

_about(claimed, phrase) if {
	claimed != "password"
	regex.match(_open_to_all, phrase)
}

_asks := concat("", [
	`(^| )(has|is|use|uses|allow|enable|disable|show|hide|forgot|invalid|wrong|enter|confirm|ask|prompt|min|max)`,
	`( \w+){1,2}$`,
])

_open_to_all := concat("", [
	`(^| )(hash|sha|md|publishable|next public)( |$)|`,
	`(^| )(public|pub|pull)( \w+){1,2}$|`,
	`(^| )site key$|initial cluster token$|`,
	`(^| )(csrf|xsrf|idempotency|creation|lock|resume|sync|page|`,
	`next|continuation|cancel|bos|eos|pad|unk|sep|cls|mask|stop|per) (token|key)s?$`,
])

_label(c) if {
	c.kind in {"word", "term", "name", "phrase"}
	regex.match(_translations, c.entry)
	not contains(lower(c.entry), "connection")
}

_label(c) if {
	c.kind in {"word", "term", "name", "phrase"}
	path := concat(" ", array.concat(c.parents, c.words))
	regex.match(`(^| )(label|labels|placeholder|placeholders|title|form|field|fields|column|errors?|ui) `, path)
}

_translations := concat("", [
	`(?i)i18n|l10n|locale|translation|messages|strings|labels|(^|[^a-z])lang|`,
	`^[a-z]{2}([_-][a-z]{2})?\.(json|ya?ml|properties)$`,
])

# As in secretVersions: {db-password: "4711"}, or secretIds: {smtpPassword: UUID}.
_in_a_table_of_facts(c) if {
	table := concat(" ", c.parents)
	regex.match(`(^| )((version|revision|hash|checksum|ttl|lifespan)(e?s)?|ids|arns|secret (id|name|path)s?)$`, table)
}

_upstream(c) if {
	c.context == "directive"
	regex.match(`^(proxy|fastcgi|uwsgi|grpc|scgi|memcached)_pass$|^ProxyPass$`, c.key)
}

_upstream(c) if {
	c.words == ["pass"]
	regex.match(`(^| )(actions?|routes?|rules?|locations?|upstreams?|on|when|if|result|status)$`, concat(" ", c.parents))
}

_role(phrase) := "password" if {
	regex.match(_password, phrase)
	not regex.match(_other_pass, phrase)
} else := "signing" if {
	regex.match(_signing, phrase)
} else := "token" if {
	regex.match(_token, phrase)
} else := "secret" if {
	regex.match(`(secret|credentials?|creds|authorization|(^| )(auth|psk|jwt|tokens))$`, phrase)
} else := "near-password" if {
	regex.match(`(^| )(passwords?|passwd|pwd)( |$)`, phrase)
	not regex.match(_descriptor, phrase)
} else := "key" if {
	regex.match(_vague, phrase)
	not regex.match(_open_key, phrase)
	not regex.match(_descriptor, trim_suffix(phrase, " key"))
}

_password := concat("", [
	`(password|passwd|passw|pass ?phrase|pass ?code|pass|pwd|psw|pswd|`,
	`passwort|kennwort|wachtwoord|senha|contrasena|`,
	`(^| |db|root|admin|user|bind|store|key|require|master|smtp|sql|pg|ssh|auth|proxy|redis)pw|`,
	`master ?auth|(erlang|release|node|set) ?cookie|(bind|security) credentials?|`,
	`restuserkey|click house key|snmp.* community( string)?|community string)$`,
])

_vague := `[a-z…] key$|^encrypt$|community$|(auth|nonce|token|logged in) salt$|(^| )(secret|token) [a-z]+$`

_other_pass := `(^| )(first|second|single|multi|one|two|render|low|high|band) ?pass$|(by|com|ask|sur|over) ?pass$`

_token := concat("", [
	`(token|api ?keys?( allowed keys)?|`,
	`(license|auth|account|subscription|integration|application) ?key|root token id|bearer)$`,
])

_signing := concat("", [
	`(secret ?(access )?key( base)?|`,
	`(client|jwt|session|cookie|hmac|signing|shared|app|api|webhook|consumer|auth|encryption) ?secret|`,
	`(private|encryption|signing|master|hmac|jwt|shared|fernet|aes|crypto|access secret) ?key|`,
	`(^| )(enc|encrypt|crypt|cipher|sign) key|access key secret|encoder secret)$`,
])

# Beside a word for a credential these are settings too, though alone they may hold one.
_descriptor := concat("", [
	`(^| )(`, _settings,
	`|address|file|key|encryption|param|parameter|header|env|var|variable|command|cmd|query|`,
	`sql|reset|salt|store|authentication)( |$)`,
])

_open_key := concat("", [
	`(^| )(access|cache|partition|sort|shard|idempotency|host|ssh|gpg|pgp|client|consumer|project|foreign|`,
	`primary|row|object|extract|dedup|lock|instrumentation|kms|tenant|map|maps|`,
	`flag|feature|build|group|sdk|search|index|repo) ?key$`,
])
