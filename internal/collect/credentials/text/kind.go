package text

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/redact"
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
	// Number is four digits or more.
	Number Kind = "number"
	// Term is a name built on a word such as "secret" or "password", as the names of Secrets and of their keys are.
	Term Kind = "term"
	// Name is words joined by dashes, underscores or capitals.
	Name Kind = "name"
	// Word is one word.
	Word Kind = "word"
	// Phrase is several words that make no sentence.
	Phrase Kind = "phrase"
	// Mixed is letters with digits or symbols.
	Mixed Kind = "mixed"
	// Random is generated text.
	Random Kind = "random"
	// PrivateKey is a private key.
	PrivateKey Kind = "private-key"
)

var literalKinds = []Kind{Number, Term, Name, Word, Phrase, Mixed, Random, PrivateKey}

// Literal reports whether a value of this kind could be a credential.
func (k Kind) Literal() bool { return slices.Contains(literalKinds, k) }

var (
	settings = set(`true false yes no on off null nil none undefined enabled disabled enable disable required optional auto automatic
		always never default unset unused ignored ignore empty n/a na string text str bool boolean hidden masked omit prompt ask stdin env environment file vault
		kubernetes basic bearer digest oauth oauth2 oidc jwt ldap saml plain plaintext cleartext md5 sha1 sha256 sha512 bcrypt argon2 scram scram-sha-256 scram-sha-512 trust peer ident
		header cookie query authorization generate generated random external internal inherit strict warn error allow deny include exclude same-origin anonymous
		mysql_native_password caching_sha2_password sha256_password sufficient requisite substack files compat sss sds redact drop keep`)
	smallWords = set(`a an the to of for is are was be in into as at by or and not must should will can cannot may your you please this that with
		from if it has have does do been when via use using least enter again forgot confirm invalid incorrect wrong expired missing reset new
		de la le les du des el un una su sua votre ihr ihre ist das der die und mot`)
	labels = set(`passwort kennwort contraseña senha wachtwoord hasło lösenord salasana heslo adgangskode passord parola jelszó şifre lozinka geslo`)
	nouns  = set(`password passwords passwd pass pwd passphrase secret secrets token tokens key keys apikey credential credentials creds cred auth tls cert certs
		regcred accesskey secretkey authentication oauth`)
	nounEndings  = strings.Fields("secret secrets password token creds credentials")
	variableName = prefilter(`^[A-Z][A-Z\d]*(_+[A-Z\d]+)+$`)
	tlsSecret    = prefilter(`^([a-z]+\d?-)+(tls|certs?|certificates?|ca)$`)
	joinedWords  = prefilter(`^[a-z][a-z\d]*([_-][a-z\d]+)+$|^[A-Za-z][a-z]+([_-]?[A-Z][a-z]+|[A-Z]{2,4})+$`)
	fillerRuns   = prefilter(`^(?i:(x{3,}|y{3,}|z{3,})[_.-]?){2,}=*$`)
	// As openssl rand -base64 writes a long key.
	wrappedBase64 = prefilter(`^([A-Za-z\d+/]{60,80}\r?\n)+[A-Za-z\d+/]+=*$`)
	plainPart     = regexp.MustCompile(`^([a-z]+\d{0,2}|\d{1,2}|20\d\d|k8s|[a-z]\d[a-z])$`)
)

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
	case strings.HasPrefix(value, "-----BEGIN"), strings.HasPrefix(value, "LS0tLS1CRUdJTi"):
		return Public
	case strings.Contains(value, "\n") && wrappedBase64.fits(value):
		return KindOf(strings.Join(strings.Fields(value), ""))
	case strings.Contains(value, "\n"):
		return Document
	}
	value = value[:min(len(value), longestValue)]
	lower := strings.ToLower(value)
	switch {
	case settings.Has(lower) || smallWords.Has(lower):
		return Setting
	case labels.Has(lower):
		return Prose
	case isFiller(value):
		return Placeholder
	case isGenerated(value) && !digests.fits(value) && !IsCiphertext(value):
		return Random
	}
	random, has := redact.IsRandom(value), charactersOf(value)
	for _, shape := range shapes {
		// Base64 may start with a slash, and a token may have dots.
		if random && (shape.kind == Setting || shape.kind == Path && !strings.ContainsAny(value, ".-_")) {
			continue
		}
		if shape.formOf(value, has) != nil {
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

// isFiller reports whether a value only takes up room: one sign over and over, or runs such as XXXYYYZZZ.
func isFiller(value string) bool {
	if len(value) < len("AAAAA") {
		return false
	}
	return strings.Trim(value, value[:1]) == "" && redact.ClassOf(value[0]) != '0' || fillerRuns.fits(value)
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
		if smallWords.Has(lower) || nouns.Has(strings.Trim(lower, ".,:;!?")) && len(words) < shortestPhrase {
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
	isTerm := slices.ContainsFunc(words, func(w string) bool { return nouns.Has(w) }) || hasSuffixFold(name, nounEndings...)
	switch {
	case !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsDigit(r) }):
		return Number
	case variableName.fits(value) && (isTerm || !strings.ContainsFunc(value, unicode.IsDigit)), tlsSecret.fits(name):
		return Reference
	case !strings.ContainsFunc(value, func(r rune) bool { return r <= unicode.MaxASCII }):
		return Prose
	case !joinedWords.fits(name) && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }):
		return Mixed
	case isTerm:
		return Term
	case len(words) == 1:
		return Word
	case !joinedWords.fits(name):
		return Mixed
	}
	for part := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' }) {
		if !plainPart.MatchString(part) {
			return Mixed
		}
	}
	return Name
}
