package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"secret-audit/internal/util/redact"
)

var (
	// These words are settings or examples under other keys, and are what people type when a password is asked for.
	ordinaryWords = set("example default kubernetes vault ldap oauth basic internal external anonymous trust peer foo bar baz")
	passwordWords = set("pass password passwd pwd")
	// So are 123, bluefinch.net and me@home.net.
	ordinaryForms = regexp.MustCompile(`^\d{3}$|` + dotted + `|` + email)
)

// keyOfPassword is a key of a Secret, such as dbPassword.
var keyOfPassword = regexp.MustCompile(`^(db|database|admin|root|user)Password$`)

// KindUnder is KindOf for the value of a key.
func KindUnder(key, value string) Kind {
	return kindUnder(scanPosition{}.under(key), Assignment, value)
}

// kindUnder is KindOf for a value whose key, or whose syntax, is known.
func kindUnder(at scanPosition, context Context, value string) Kind {
	key := at.key()
	kind := KindOf(value)
	isPassword := namesPassword(key) && (context != Directive || key[0] == '-') || context == URL || context == SQL || context == Command
	switch {
	case kind == Term && !isPassword && isItsKey(key, value):
		return Placeholder // As in privateKey: privateKey.
	case kind == Term && context == Assignment && repeatsKey(key, value):
		return Placeholder
	case standsForIssued(at.parent(), key, value, kind):
		return Placeholder
	case kind == Term && mapsToKey(at.parent(), key, value), kind == Name && namesItsSecret(key, value):
		return Reference
	case kind == Term && key == "secretKey" && keyOfPassword.MatchString(value):
		return Reference
	case kind == Term && hasSuffixFold(key, "token") && strings.HasSuffix(value, "-secret") && strings.Count(value, "-") > 1 && at.step != nil:
		return Reference // A resource names the Secret that has its token.
	case value == "public" && (hasSuffixFold(key, "community") || strings.HasPrefix(key, "snmp")):
		return Setting // Every SNMP agent comes with it.
	case value == "changeit" && strings.Contains(strings.ToLower(key), "store"):
		return Placeholder // Every Java trust store comes with it.
	case hasSuffixFold(key, "sa_password") && hasPrefixFold(value, "yourStrong"):
		return Mixed // People keep the password of SQL Server's manual.
	case kind.Literal() || !isPassword || kind == Reference || kind == Path:
		return kind
	case ordinaryWords.Has(value):
		return Word
	case (kind == Setting || kind == Address) && ordinaryForms.MatchString(value) && !hintedKey(value) && strings.Count(value, ".") <= 2:
		return Mixed
	}
	return kind
}

// isItsKey reports whether a value is its key of several words. People do choose a variable's name, respelt, as its value.
func isItsKey(key, value string) bool {
	words := Split(key)
	return len(words) > 1 && (key == value || !variableName.fits(key) && !strings.Contains(value, "-") && slices.Equal(words, Split(value)))
}

// repeatsKey reports whether a value only says what belongs under its key, as in secret_key: my_secret_key.
func repeatsKey(key, value string) bool {
	keyWords, words := Split(key), Split(value)
	if len(keyWords) > 1 && words[0] == "my" && slices.Equal(words[1:], keyWords) {
		return true
	}
	// People do choose "password" for a password, but no service hands out "token" as a token.
	said := strings.TrimPrefix(strings.Join(words, ""), "my")
	return (said == "token" || said == "apikey" || said == "key") && strings.HasSuffix(strings.Join(keyWords, ""), said)
}

// namesItsSecret reports whether a value is its key without the last word, as in slackWebhookSecret: slack-webhook.
func namesItsSecret(key, value string) bool {
	return strings.Join(Split(key), "-") == value+"-secret"
}

// mapsToKey reports whether a variable is mapped to the key of a Secret that is its own name respelt, as in
// envSecrets: {DB_PASS: db-pass}.
func mapsToKey(parent, key, value string) bool {
	if !variableName.MatchString(key) || !secretWord.in(parent) {
		return false
	}
	return strings.ToLower(strings.ReplaceAll(key, "_", "-")) == value
}

// Spelling is how a value that is made of words is written. It tells the names of Secrets and of their keys from passwords.
type Spelling string

// The spellings.
const (
	// Noun is a word for a credential and nothing more: password, secretKey.
	Noun Spelling = "noun"
	// Dashed could be an object's name: db-password.
	Dashed Spelling = "dashed"
	// Joined could be a key of a Secret, and not its name: db_password.
	Joined Spelling = "joined"
	// Decorated is a word with the digits and symbols that a password policy asks for, which no name has: Tulip@123, tulip42!.
	Decorated Spelling = "decorated"
)

// dashedWords has a word in it, as s3cmd-config has and a1-b2 has not.
var dashedWords = prefilter(`^([a-z\d]+-+)+[a-z]{4,}(-+[a-z\d]+)*$`)

// boastful is how people word a secret that they choose, and not the name of one: my-super-secret-key.
var boastful = prefilter(`(super|very|ultra)[_-]?(secret|secure|strong)`)

var decoratedWord = prefilter(`^[A-Za-z]{3,}([!@#$%&*]+\d{3,}[!@#$%&*]*|\d+[!@#$%&*]+)$`)

// SpellingOf is the spelling of a value of some kind, or "" if it has none of them.
func SpellingOf(value string, kind Kind) Spelling {
	wordy := kind == Term || kind == Name
	switch {
	case wordy && nouns.Has(strings.ToLower(value)):
		return Noun
	case kind == Term && boastful.fits(value):
		return ""
	case wordy && strings.Contains(value, "_"):
		return Joined
	case wordy && strings.ContainsAny(value, "-."), kind == Mixed && dashedWords.fits(value):
		return Dashed
	case kind == Mixed && decoratedWord.fits(value):
		return Decorated
	}
	return ""
}

// exclaimed has an exclamation mark where no list or assignment has one, as a,!b and a!=b do.
var exclaimed = regexp.MustCompile(`[A-Za-z\d]!($|[^=])`)

// IsPasswordLike reports whether a value is spelt as people spell passwords: Wint3r!, s3cr3t,
// Summer2024, admin123 or pass1. Settings are not: postgres16, RS256, eu-west-1a, mode=FAST.
func IsPasswordLike(value string) bool {
	if exclaimed.MatchString(value) {
		return true
	}
	if strings.ContainsAny(value, "!@#$%^&*") && !strings.ContainsAny(value, "=,/ ") {
		return true
	}
	if slices.ContainsFunc(Split(value), passwordWords.Has) && !strings.ContainsAny(value, "=,/ ") {
		return true
	}
	const shortest = 6
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		word := strings.TrimRight(part, "0123456789")
		if len(part) < shortest || word == strings.ToUpper(word) || redact.IsName(part) {
			continue
		}
		if isNumberedWord := word == strings.ToLower(word) && !isMixed(word) && len(part)-len(word) < len("123"); !isNumberedWord {
			return true
		}
	}
	return false
}
