package text

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"secret-audit/internal/ident"
)

// Kind is the shape of a value. It is all that a rule learns of one.
type Kind string

// The kinds that are no credential under any key.
const (
	Empty       Kind = "empty"
	Reference   Kind = "reference"
	Placeholder Kind = "placeholder"
	Setting     Kind = "setting"
	Path        Kind = "path"
	Address     Kind = "address"
	Ciphertext  Kind = "ciphertext"
	Digest      Kind = "digest"
	Public      Kind = "public"
	Prose       Kind = "prose"
	Document    Kind = "document"
)

// The kinds that may be one, from the weakest evidence to the strongest.
const (
	// Number has four digits or more.
	Number Kind = "number"
	// Term is a name built on a word such as "secret" or "password", as the names of Secrets and of their keys are.
	Term Kind = "term"
	// Name is words joined by dashes, underscores or capitals.
	Name Kind = "name"
	Word Kind = "word"
	// Phrase is several words that make no sentence.
	Phrase Kind = "phrase"
	// Mixed has letters with digits or symbols.
	Mixed      Kind = "mixed"
	Random     Kind = "random"
	PrivateKey Kind = "private-key"
)

var literalKinds = []Kind{Number, Term, Name, Word, Phrase, Mixed, Random, PrivateKey}

// Literal reports whether a value of this kind could be a credential.
func (k Kind) Literal() bool { return slices.Contains(literalKinds, k) }

var ciphertext = regexp.MustCompile(`^(ENC[\[(]|\{(?i:cipher|aes\w*|enc\w*|xor)\}|\{AQAA|vault:v\d+:|\$ANSIBLE_VAULT|(?i:encrypted|enc|kms|gcpkms|awskms|secure):|AQIC[\w+/]{60}|CiQA[\w+/]{60}|Ag[A-D][\w+/]{300}|U2FsdGVkX1|!\[.*\]$|\{[\w+/]{40,}=*\}$)`)

// IsCiphertext reports whether a value starts as some tool's encrypted values do.
func IsCiphertext(value string) bool { return ciphertext.MatchString(value) }

// shapes are tried in order, on values of one line.
var shapes = []struct {
	kind    Kind
	pattern *regexp.Regexp
}{
	{Digest, regexp.MustCompile(`^(\$(1|2[abxy]?|5|6|7|y|apr1|argon2\w*|pbkdf2[\w-]*|scrypt|bcrypt[\w-]*|P|H)\$|\{(?i:s?sha\d*|s?md5|bcrypt|crypt|pbkdf2\w*|argon2|scrypt)\}|` +
		`(?i:sha-?(1|256|384|512)|md5|pbkdf2\w*|scrypt|bcrypt|crypt)[:$=-].{16}|SCRAM-SHA-|md5[0-9a-f]{32}$|\*[0-9A-F]{40}$|[\w.-]+:(\$(2[abxy]?|apr1|5|6)\$|\{SHA\}))`)},
	{Ciphertext, ciphertext},
	{Reference, regexp.MustCompile(`\$\{.*\}|\$\{[\w.]+$|\$\(.+\)|^\$\(|\{\{|\{%|<%|#\{.*\}|%\{.*\}|%\(\w+\)s|%%\w+%%|\$__\w+\{|\$ENV\{|\(\([\w./-]+\)\)|^` + "`" +
		`|^%[\w():]+%$|^:['"]\w+['"]$|^%[sv]$|^\$+([A-Z_][A-Z\d_]*|[a-z_][a-z_]*\d?|[a-z][A-Za-z]*|\d|[@*]|(?i:env):\w+|[a-z][\w-]*([.:][A-Za-z][\w-]*)+|[a-z\d]+(_[a-z\d]+)+|[a-z]+(-[a-z]+\d?)+)$|(^|[^\w$])\$[A-Z][A-Z\d]*_[A-Z\d_]+|^\$[A-Za-z_]+[:/"]|^\{[\w.:$-]*\}$|^\$\w+\[` +
		`|^(?i:env|file|vault|secrets?|secretref|k8s|kubernetes|ssm|sm|op|exec|cmd|classpath|keyring|ref\+\w+|aws-?\w+|gcp-?\w+|azure\w*|akv|bao|doppler|infisical|arn|urn|secretsmanager)[:/].|^projects/[^/]+/|@Microsoft\.KeyVault|^![a-zA-Z]+ ` +
		`|^(os\.environ|process\.env|ENV\[|(var|local|data|module|env|sys|self|this|settings|config|secrets)\.[A-Za-z_])|^[A-Za-z_][\w.:]*\((["'$].*|[A-Za-z_., ]*\))?$|^[A-Za-z_][\w.]*\[["']`)},
	{Placeholder, regexp.MustCompile(`^<.*>$|^(PASS(WORD|WD)?|SECRET|TOKEN|APIKEY)$|<[\w -]{3,}>|^\[[A-Za-z_ -]*\]$|^__\w+__$|^@+[\w.-]+@+$|^#+\w+#+$|\*{3}|•|\.\.\.|…|(?i:x{5}|^x+$|x{4}-x{4})|0{12}|^[\W_]+$|` +
		`(?i:change[ _-]?(me|this)|replace[ _-]?(me|this|with|it)|^replace[_-]|placeholder|redacted|dummy|example($|key)|^example[_-]?(password|secret|token|api)|(^|[ _-])your([ _-]|pass|secret|token|api)|[ _-]here$|^(insert|enter|put|paste|add|fill|set|override)[ _-]?(me|in|this|[ _-])|^to[ _-]?be[ _-]|^not[ _-]?(set|used|needed|required|a[ _-]real|real)|^(todo|tbd|fixme|fake)($|[ _:-]))`)},
	{Public, regexp.MustCompile(`^(ssh-(rsa|ed25519|dss)|ecdsa-sha2-\S+) |^age1[a-z\d]{50}|^pk_(live|test)_|^pk\.eyJ|^phc_|^MI[IG][\w+/]{100}|^MFkw|^(AKIA|ASIA)[A-Z\d]{16}$|\.apps\.googleusercontent\.com$`)},
	{Address, regexp.MustCompile(`^[a-zA-Z][\w+.:-]*://|^[\w.+-]+@[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}$|^[\w.-]*:\d{2,5}(/\S*)?$|^\d+(\.\d+){3}(/\d+)?$|^unix:|^(?i:cn|ou|dc|uid)=`)},
	{Path, regexp.MustCompile(`^(~|\.{1,2})?/[\w.@*{}:/-]*$|^[A-Za-z]:\\|^[\w./-]+\.(txt|json|ya?ml|pem|key|crt|p12|pfx|jks|conf|cfg|ini|properties|env|toml|xml|html?|sh|js|py|gpg|db|keytab)$|^[a-z][a-z\d_.-]*(/[a-zA-Z][a-zA-Z\d_.-]*)+(#[\w-]+)?$`)},
	{Setting, regexp.MustCompile(`^\d{1,3}$|^-\d+$|^\[?(String|ID|Int|Boolean)(!|!?\]!?)$|^(string|str)[?,;]$|\[[^\]]*(a-z|A-Z|0-9|\\[dws])[^\]]*\][+*{]|^-?\d+\.\d+$|^v?\d+(\.\d+)+$|^(\d+(ns|us|ms|s|m|h|d|w|y|[kKMG]i?[bB]?|min))+$|^PT?\d+[A-Z]$|^\d{4}-\d\d-\d\d|^\^.*\$$|^\(\?[a-z]|\.[*+]|\\[dwsS][+*{]|^--?[a-z][a-z-]*$|^[A-Za-z_-]+(, ?[A-Za-z_-]+)+$|^[A-Za-z_][A-Za-z_-]*\d*(\.[A-Za-z_][A-Za-z_-]*\d?)+$|^X(-[A-Za-z]+)+$`)},
}

var (
	settings = set(`true false yes no on off null nil none undefined enabled disabled enable disable required optional auto automatic
		always never default unset unused ignored ignore empty n/a na string text str bool boolean hidden masked omit prompt ask stdin env environment file vault
		kubernetes basic bearer digest oauth oauth2 oidc jwt ldap saml plain plaintext cleartext md5 sha1 sha256 sha512 bcrypt argon2 scram scram-sha-256 scram-sha-512 trust peer ident
		header cookie query authorization generate generated random external internal inherit strict warn error allow deny include exclude same-origin anonymous
		mysql_native_password caching_sha2_password sha256_password sufficient requisite substack files compat sss`)
	smallWords = set(`a an the to of for is are was be in into as at by or and not must should will can cannot may your you please this that with
		from if it has have does do been when via use using least enter again forgot confirm invalid incorrect wrong expired missing reset new
		de la le les du des el un una su sua votre ihr ihre ist das der die und mot`)
	labels = set(`passwort kennwort contraseña senha wachtwoord hasło lösenord salasana heslo adgangskode passord parola jelszó şifre lozinka geslo`)
	nouns  = set(`password passwords passwd pass pwd passphrase secret secrets token tokens key keys apikey credential credentials creds cred auth tls cert certs
		regcred accesskey secretkey`)
	nounEnding   = regexp.MustCompile(`(?i)(secrets?|password|token|creds|credentials)$`)
	variableName = regexp.MustCompile(`^[A-Z][A-Z\d]*(_[A-Z\d]+)+$`)
	tlsSecret    = regexp.MustCompile(`^([a-z]+\d?-)+(tls|certs?|certificates?|ca)$`)
	joinedWords  = regexp.MustCompile(`^[a-z][a-z\d]*([_-][a-z\d]+)+$|^[A-Za-z][a-z]+([_-]?[A-Z][a-z]+|[A-Z]{2,4})+$`)
	plainPart    = regexp.MustCompile(`^([a-z]+\d{0,2}|\d{1,2}|20\d\d|k8s|[a-z]\d[a-z])$`)
	uuid         = regexp.MustCompile(`(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`)
	fallback     = regexp.MustCompile(`^\$\{(?:env[:.])?([\w.-]+)(:-|:=|:|-|=)([^{}?+].*)\}$|^\{\{.*\|\s*default[ (]+["']([^"']+)["'].*\}\}$|` +
		`(?i:getenv|environ\.get|env\.fetch|^env|getOrDefault)\(["'][\w.]+["'],\s*["']([^"']+)["']\)|^process\.env\.\w+\s*(?:\|\||\?\?)\s*["']([^"']+)["']`)
	lookups = set("env file sys vault secret secrets sm ssm k8s dir directory base64 readfile")
)

// defaultOf is the literal that a reference falls back on, as in ${PASSWORD:-literal}.
func defaultOf(value string) (string, bool) {
	if !strings.ContainsAny(value, "{(|?") {
		return "", false
	}
	m := fallback.FindStringSubmatch(value)
	if m == nil || lookups[strings.ToLower(m[1])] || m[2] == "-" && strings.ToUpper(m[1]) != m[1] {
		return "", false
	}
	inner := strings.Trim(m[3]+m[4]+m[5]+m[6], `"'`)
	if deeper, ok := defaultOf(inner); ok && len(inner) < longestValue {
		return deeper, true
	}
	return inner, true
}

// Past this length only a value's start tells its kind.
const longestValue = 512

// KindOf tells the shape of a value.
func KindOf(value string) Kind {
	value = strings.TrimSpace(value)
	switch {
	case value == "":
		return Empty
	case len(privateKeys(value)) > 0:
		return PrivateKey
	case strings.HasPrefix(value, "-----BEGIN "), strings.HasPrefix(value, "LS0tLS1CRUdJTi"):
		return Public
	case strings.Contains(value, "\n"):
		return Document
	}
	value = value[:min(len(value), longestValue)]
	if lower := strings.ToLower(value); settings[lower] || smallWords[lower] {
		return Setting
	} else if labels[lower] {
		return Prose
	}
	random := IsRandom(value)
	for _, shape := range shapes {
		// Base64 may start with a slash, and a token may have dots.
		if random && (shape.kind == Setting || shape.kind == Path && !strings.ContainsAny(value, ".-_")) {
			continue
		}
		if shape.pattern.MatchString(value) {
			return shape.kind
		}
	}
	switch {
	case strings.HasPrefix(value, `{"`), strings.HasPrefix(value, `["`), strings.HasPrefix(value, `[{`):
		return Document
	case strings.ContainsAny(value, " \t"):
		return kindOfWords(strings.Fields(value))
	case encodesPlaceholder(value):
		return Placeholder
	case random:
		return Random
	}
	return kindOfToken(value)
}

func encodesPlaceholder(value string) bool {
	plain, err := base64.StdEncoding.DecodeString(value)
	return err == nil && len(plain) >= len("changeme") && !slices.ContainsFunc(plain, func(b byte) bool { return b < ' ' || b > '~' }) &&
		KindOf(string(plain)) == Placeholder
}

func kindOfWords(words []string) Kind {
	const shortestPhrase = 3
	plain := true
	for _, word := range words {
		lower := strings.ToLower(word)
		if smallWords[lower] || nouns[strings.Trim(lower, ".,:;!?")] && len(words) < shortestPhrase {
			return Prose
		}
		plain = plain && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
	}
	if plain && len(words) >= shortestPhrase || slices.ContainsFunc(words, func(w string) bool { return isMixed(w) && KindOf(w).Literal() }) && len(words) <= shortestPhrase {
		return Phrase
	}
	return Prose
}

func isMixed(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}

func kindOfToken(value string) Kind {
	name := ident.StableName(value)
	words := Split(name)
	isTerm := slices.ContainsFunc(words, func(w string) bool { return nouns[w] }) || nounEnding.MatchString(name)
	switch {
	case !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsDigit(r) }):
		return Number
	case variableName.MatchString(value) && (isTerm || !strings.ContainsFunc(value, unicode.IsDigit)), tlsSecret.MatchString(name):
		return Reference
	case !strings.ContainsFunc(value, func(r rune) bool { return r <= unicode.MaxASCII }):
		return Prose
	case !joinedWords.MatchString(name) && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }):
		return Mixed
	case isTerm:
		return Term
	case len(words) == 1:
		return Word
	case !joinedWords.MatchString(name):
		return Mixed
	}
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' }) {
		if !plainPart.MatchString(part) {
			return Mixed
		}
	}
	return Name
}

// IsRandom reports whether text has a run that no person would type: one that keeps changing between digits, capitals and small letters.
func IsRandom(text string) bool {
	const shortestRun = 12
	run, changes, digits, before := 0, 0, 0, byte(0)
	for i := 0; i <= len(text); i++ {
		class := byte(0)
		if i < len(text) {
			class = classOf(text[i])
		}
		if class == 0 {
			if run >= shortestRun && (digits > 0 && changes >= 4 && changes*5 > run || changes*7 > run*2) {
				return true
			}
			run = 0
			changes = 0
			digits = 0
			before = 0
			continue
		}
		if before != 0 && class != before && (before != 'A' || class != 'a') {
			changes++
		}
		if class == '0' {
			digits++
		}
		run = run + 1
		before = class
	}
	return strings.Count(text, "-") >= 4 && uuid.MatchString(text)
}

func classOf(c byte) byte {
	switch {
	case 'a' <= c && c <= 'z':
		return 'a'
	case 'A' <= c && c <= 'Z':
		return 'A'
	case '0' <= c && c <= '9':
		return '0'
	}
	return 0
}
