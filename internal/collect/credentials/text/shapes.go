package text

import (
	"regexp"
	"strings"
)

// form is one way in which a value of some kind is written. A test holds each example to its pattern and its kind.
type form struct{ example, pattern string }

// shape is all the forms of a kind.
type shape struct {
	kind  Kind
	forms []form
	// compiled has an expression for each form.
	compiled []prefiltered
}

func shapeOf(kind Kind, forms ...form) shape {
	s := shape{kind: kind, forms: forms}
	for _, f := range forms {
		s.compiled = append(s.compiled, prefilter(f.pattern))
	}
	return s
}

// fits reports whether text has one of the forms.
func (s shape) fits(text string) bool { return s.formOf(text, charactersOf(text)) != nil }

// formOf is the expression of the first form that fits a text with these characters, or nil.
func (s shape) formOf(text string, has characters) *regexp.Regexp {
	for i := range s.compiled {
		if s.compiled[i].matches(text, has) {
			return s.compiled[i].Regexp
		}
	}
	return nil
}

// shapes are tried in order, on values of one line.
var shapes = []shape{digests, ciphertexts, references, placeholders, publics, addresses, paths, settingForms}

// filler gives examples the length that their patterns ask for.
func filler(n int) string { return strings.Repeat("ab12", n/4) }

var digests = shapeOf(Digest,
	form{"$2y$10$abc", `^\$(1|2[abxy]?|5|6|7|y|apr1|argon2\w*|pbkdf2[\w-]*|scrypt|bcrypt[\w-]*|P|H)\$`},
	form{"{SSHA}abc", `^\{(?i:s?sha\d*|s?md5|bcrypt|crypt|pbkdf2\w*|argon2|scrypt)\}`},
	form{"sha256:" + filler(16), `^(?i:sha-?(1|256|384|512)|md5|pbkdf2\w*|scrypt|bcrypt|crypt|argon2)[:$=-].{16}`},
	form{"SCRAM-SHA-256$4096:abc", `^SCRAM-SHA-`},
	form{"md5" + filler(32), `^md5[0-9a-f]{32}$`},
	form{"*" + strings.ToUpper(filler(40)), `^\*[0-9A-F]{40}$`},
	form{"ann:$apr1$abc", `^[\w.-]+:(\$+(2[abxy]?|apr1|5|6)\$|\{SHA\})`},
)

var ciphertexts = shapeOf(Ciphertext,
	form{"ENC[AES256_GCM,data:abc]", `^ENC[\[(]`},
	form{"{cipher}abc", `^\{(?i:cipher|aes\w*|enc\w*|xor)\}`},
	form{"{AQAAabc}", `^\{AQAA|^\{[\w+/]{40,}=*\}$`},
	form{"vault:v1:abc", `^vault:v\d+:`},
	form{"$ANSIBLE_VAULT;1.1", `^\$ANSIBLE_VAULT`},
	form{"kms:abc", `^(?i:encrypted|enc|kms|gcpkms|awskms|secure):`},
	form{"AQIC" + filler(60), `^(AQIC|CiQA)[\w+/]{60}`},
	form{"AgB" + filler(300), `^Ag[A-D][\w+/]{300}`},
	form{"U2FsdGVkX1abc", `^U2FsdGVkX1`},
	form{"![abc]", `^!\[.*\]$`},
)

// IsCiphertext reports whether a value starts as some tool's encrypted values do.
func IsCiphertext(value string) bool { return ciphertexts.fits(value) }

var references = shapeOf(Reference,
	// What a shell, Kubernetes or a template engine fills in.
	form{"a${DB_PASSWORD}", `\$\{.*\}|\$\{[\w.]+$|^\$\{`},
	form{"$(cat /pw)", `\$\(.+\)|^\$\(`},
	form{"`cat /pw`", "^`"},
	form{"{{ .Values.password }}", `\{\{|\{%|<%`},
	form{"#{ENV['PW']}", `[#%]\{.*\}`},
	form{"%(password)s", `%\(\w+\)s|^%[sv]$`},
	form{"%s-secret", `^(%s[a-z.-]*|[a-z.-]*[.-]%s[a-z.-]*)$`},
	form{"%DB_PASSWORD%", `%%\w+%%|^%[\w():]+%$`},
	form{"$__file{/pw}", `\$__\w+\{|\$ENV\{`},
	form{"((db.password))", `\(\([\w./-]+\)\)`},
	form{"($values.name)", `^\(\$[\w.]+\)$`},
	form{"{password}", `^\{[\w.:$-]*\}$|^\{[a-zA-Z_]{3,}\}[a-z-]+$`},
	form{"{.data['password']}", `^\{\.\w.*\}$`},
	form{":'password'", `^:['"]\w+['"]$`},
	form{"#DB_PW", `^[#@%:][A-Z][A-Z\d]*(_[A-Z\d]+)+$`},
	// Variables. A password may start with a dollar too, so the rest must be plainly a name.
	form{"$PASSWORD", `^\$+([A-Z_][A-Z\d_]*|[a-z_][a-z_]*\d?|[a-z][A-Za-z]*|\d|[@*])$`},
	form{"$env:Password", `^\$+(?i:env):\w+$`},
	form{"$dex.github.clientSecret", `^\$+[a-z][\w-]*([.:][A-Za-z][\w-]*)+$`},
	form{"$slack-token", `^\$+([a-z\d]+(_[a-z\d]+)+|[a-z]+(-[a-zA-Z]+\d?)+)$`},
	form{"app:$DB_PASSWORD", `(^|[^\w$])\$[A-Z][A-Z\d]*_[A-Z\d_]+`},
	form{"$USER:$PW", `^\$[A-Za-z_]+[:/"]|^\$\w+\[`},
	// Look-ups in a store.
	form{"file:/run/pw", `^(?i:env|file|exec|ext|cmd|classpath|keyring|secrets?|secretref|pullsecret|k8s|kubernetes)[:/].`},
	form{"vault:secret/db#pw", `^(?i:vault|bao|ssm|sm|op|akv|doppler|infisical|secretsmanager|ref\+\w+)[:/].`},
	form{"arn:aws:secretsmanager:a", `^(?i:aws-?\w+|gcp-?\w+|azure\w*|arn|urn)[:/].`},
	form{"projects/shop/secrets/db", `^projects/[^/]+/|@Microsoft\.KeyVault`},
	form{"!secret mqtt", `^![a-zA-Z_]+ `},
	// Expressions of a program.
	form{"process.env.PW", `^(os\.environ|process\.env|ENV\[)`},
	form{"var.db_password", `^\.?(var|local|data|module|env|sys|self|this|settings|config|secrets|spec|status|Values)\.[A-Za-z_]`},
	form{"getenv('PW')", `^[A-Za-z_][\w.:]*\((["'$].*|[A-Za-z_., ]*\))?$`},
	form{"f.read().strip()", `^[A-Za-z_][\w.]*\([\w.]*\)[.,;)\[]`},
	form{"(length(a))", `^\([a-z_]+\(.*\)$`},
	form{"urllib.quote(a,", `^[a-z_]+(\.[a-z_]+)+\(`},
	form{"row['password']", `^[A-Za-z_][\w.]*\[["']`},
)

var placeholders = shapeOf(Placeholder,
	form{"<password>", `^<.*>$|<[\w -]{3,}>`},
	form{"[password]", `^\[[A-Za-z_ -]*\]$|^\([A-Z_]+\)$`},
	form{"PASSWORD", `^(PASS(WORD|WD)?|SECRET|TOKEN|APIKEY)$`},
	form{"__PASSWORD__", `^__\w+__$|^_[A-Z_]+_$|^@+[\w.-]+@+$|^#+\w+#+$|^#(token|secret|password|key)$`},
	form{"sk-***", `\*{3}|•|\.\.\.|…|^[\W_]+$`},
	form{"xxSECRETxx", `^(?i:xx+[a-z_-]+xx)$`},
	form{"xxxxxxxx", `(?i:x{5}|^(x+|y{3,}|z{3,})$|x{4}-x{4}|[_-]x{3,4}$)|0{12}`},
	form{"changeme", `(?i:change[ _-]?(me|this)|replace[ _-]?(me|this|with|it)|(^|[ _-])to(change|replace)$)`},
	form{"change-in-production", `(?i:(^|[ _-])(change[rz]?|replaced?|overridden|removed)($|[ _-]))`},
	form{"cambiar-clave", `(?i:(^|[ _-])(cambia(r|me)?|reemplazar|troque|trocar|altere|alterar|coloque)($|[ _-]))|请|你的|替换`},
	form{"use-a-random-string", `(?i:^(generate|use)[_-]an?[_-]|random[a-z_-]*[_-]string$)`},
	form{"NAME-apikey", `^(NAME|APP|USER|ENV|NAMESPACE)-[a-z-]+$`},
	form{"mock-api-key", `(?i:please[ _-]?change|^(fake|mock|some)[a-z_-]*(key|token|clientsecret)$)`},
	form{"dummy", `(?i:placeholder|redacted|dummy($|[\W_]|pass|secret|token|key|value|api)|^base64[_-]?encoded)`},
	form{"example-token", `(?i:example($|key)|^example[_-]?(password|secret|token|api))`},
	form{"some-base64-password", `(?i:^(some|sample)[_-]([a-z\d]+[_-])*(password|secret|token|key)($|[_-][a-z_-]+$)|^sample[a-z]*(secret|token|key)$|^some-?pass(word)?$)`},
	form{"password-in-base64", `(?i:(^|[ _-])(base[_-]?64|b64)($|[ _-]?(encoded|value|string|of|pass|secret|token|key))|base64=*$)`},
	form{"secretgoeshere", `(?i:(goes|password|secret|token|key)here$|[ _-]aqu[ií]$|^(tu|seu|sua|votre|dein)[_-])`},
	form{"value1", `^(foo|bar|baz|(my-?|some-?|encoded-?)?[vV]al(ue)?[_-]?\d?)$`},
	form{"your-api-key", `(?i:(^|[ _-]|enter)your|[ _-]here$)`},
	form{"insert-key", `(?i:^(insert|enter|put|paste|add|fill|set|override|update)[ _-]?(me|in|this|[ _-]))`},
	form{"not-set", `(?i:^to[ _-]?be[ _-]|no[ _-]\w+[ _-](required|needed)|^not[ _-]?(set|used|needed|required|configured|a[ _-]?real|real))`},
	form{"user_provided", `(?i:^(user|auto|externally)[_-](provided|supplied|generated|defined)$|^(defined|provided|injected|managed|overridden)[_-](in|by|at|from)[_-])`},
	form{"from-vault", `(?i:^from[_-](vault|secret|env))`},
	form{"TODO", `(?i:^(todo|tbd|fixme|fake)($|[ _:-]))`},
)

var publics = shapeOf(Public,
	form{"ssh-ed25519 AAAA", `^(ssh-(rsa|ed25519|dss)|ecdsa-sha2-\S+) `},
	form{"age1" + filler(52), `^age1[a-z\d]{50}`},
	form{"pk_" + "test_abc", `^pk_(live|test)_|^pk\.eyJ|^phc_`},
	form{"MFkwabc", `^MI[IG][\w+/]{100}|^MFkw`},
	form{"AKIA" + strings.ToUpper(filler(16)), `^(AKIA|ASIA)[A-Z\d]{16}$`},
	form{"1-a.apps.googleusercontent.com", `\.apps\.googleusercontent\.com$`},
)

const email = `^[\w.+-]+@[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}$`

var addresses = shapeOf(Address,
	form{"https://example.com/a", `^[a-zA-Z][\w+.:-]*://|^unix:`},
	form{"ann@example.com", email},
	form{"db:5432/shop", `^[\w.-]*:\d{2,5}(/\S*)?$`},
	form{"a:9092,b:9092", `^[\w.-]+:\d{2,5}([,;] ?[\w.-]+:\d{2,5})+$`},
	form{"db.c9x2k7.eu-west-1.example.com", `^[a-z\d-]+(\.[a-z\d-]+){2,}\.(com|net|org|io|local|internal)$`},
	form{"10.0.0.0/8", `^\d+(\.\d+){3}(/\d+)?$`},
	form{"cn=admin,dc=shop", `^(?i:cn|ou|dc|uid)=`},
)

var paths = shapeOf(Path,
	form{"/run/secrets/db", `^(~|\.{1,2})?/[\w.@*{}:/-]*$`},
	form{`C:\keys`, `^[A-Za-z]:\\`},
	form{"tls.key", `^[\w./-]+\.(txt|json|ya?ml|pem|key|crt|p12|pfx|jks|conf|cfg|ini|properties|env|toml|xml|html?|sh|js|py|gpg|db|keytab)$`},
	form{".htpasswd", `^\.[a-z]+$`},
	form{"prod/db#password", `^[a-z][a-z\d_.-]*(/[a-zA-Z][a-zA-Z\d_.-]*)+(/|#[\w-]+)?$`},
)

const (
	dotted       = `^[A-Za-z_][A-Za-z_-]*\d*(\.[A-Za-z_][A-Za-z_-]*\d?)+$`
	letterRanges = `\[[^\]]*(a-z|A-Z|0-9|\\[dws])[^\]]*\][+*{]`
)

var settingForms = shapeOf(Setting,
	form{"512-1024", `^\d{1,6}-\d{1,6}$|^\d+(\.\d+)?([kKMGT]i?[bB]?|B|%)$`},
	form{"128", `^\d{1,3}$|^-\d+$|^-?\d+\.\d+$`},
	form{"100_000", `^\d{1,3}([_,]\d{3})+$`},
	form{"1.5e-07", `^-?\d(\.\d+)?[eE][+-]?\d{1,2}$`},
	form{"-92,46", `^-?\d+(, ?-?\d+)+$`},
	form{"v1.2.3", `^v?\d+(\.\d+)+$|^v\d{1,2}$`},
	form{"1h30m", `^(\d+(ns|us|ms|s|m|h|d|w|y|[kKMG]i?[bB]?|min))+$|^PT?\d+[A-Z]$`},
	form{"2025-01-31", `^\d{4}-\d\d-\d\d`},
	form{"String!", `^\[?(String|ID|Int|Boolean)(!|!?\]!?)$|^(string|str|text)[?,;]$`},
	form{"[a-z]{8}", letterRanges},
	form{"^a.*b$", `^\^.*\$$|^\(\?[a-z]|\.[*+]|\\[dwsS][+*{]`},
	form{"--verbose", `^--?[a-z][a-z-]*$`},
	form{"basic, bearer", `^[A-Za-z_-]+(, ?[A-Za-z_-]+)+$`},
	form{"org.shop.Encoder", dotted},
	form{"X-Api-Key", `^X(-[A-Za-z]+)+$`},
	form{"root:", `^[a-z]+:$`},
)
