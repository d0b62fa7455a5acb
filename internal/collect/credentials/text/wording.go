package text

import (
	"regexp"
	"strings"
)

var (
	// These words are settings or examples under other keys, and are what people type when a password is asked for.
	ordinaryWords = set("example default kubernetes vault ldap oauth basic internal external anonymous trust peer")
	// So are 123, bluefinch.net and me@home.net.
	ordinaryForms = regexp.MustCompile(`^\d{3}$|` + dotted + `|` + email)
)

// kindUnder is KindOf for a value whose key, or whose syntax, is known.
func kindUnder(at scanPosition, context Context, value string) Kind {
	key := at.key()
	kind := KindOf(value)
	isPassword := namesPassword(key) && (context != Directive || key[0] == '-') || context == URL || context == SQL || context == Command
	switch {
	case kind == Term && !isPassword && key == value && len(Split(key)) > 1:
		return Placeholder // As in privateKey: privateKey.
	case kind == Term && mapsToKey(at.parent(), key, value):
		return Reference
	case value == "changeit" && strings.Contains(strings.ToLower(key), "store"):
		return Placeholder // Every Java trust store comes with it.
	case kind.Literal() || !isPassword || kind == Reference || kind == Path:
		return kind
	case ordinaryWords.Has(value):
		return Word
	case (kind == Setting || kind == Address) && ordinaryForms.MatchString(value) && !hintedKey(value) && strings.Count(value, ".") <= 2:
		return Mixed
	}
	return kind
}

// mapsToKey reports whether a variable is mapped to the key of a Secret that is its own name respelt, as in
// envSecrets: {DB_PASS: db-pass}.
func mapsToKey(parent, key, value string) bool {
	if !variableName.MatchString(key) || !secretWord.in(parent) {
		return false
	}
	return strings.ToLower(strings.ReplaceAll(key, "_", "-")) == value
}

// Spelling is how a value that is made of words is written. The names of Secrets and of their keys have such spellings.
type Spelling string

// The spellings.
const (
	// Noun is a word for a credential and nothing more: password, secretKey.
	Noun Spelling = "noun"
	// Dashed could be an object's name: db-password.
	Dashed Spelling = "dashed"
	// Joined could be a key of a Secret, and not its name: db_password.
	Joined Spelling = "joined"
)

// dashedWords has a word in it, as s3cmd-config has and a1-b2 has not.
var dashedWords = prefilter(`^([a-z\d]+-+)+[a-z]{4,}(-+[a-z\d]+)*$`)

// SpellingOf is the spelling of a value of some kind, or "" if it has none of them.
func SpellingOf(value string, kind Kind) Spelling {
	wordy := kind == Term || kind == Name
	switch {
	case wordy && nouns.Has(strings.ToLower(value)):
		return Noun
	case wordy && strings.Contains(value, "_"):
		return Joined
	case wordy && strings.ContainsAny(value, "-."), kind == Mixed && dashedWords.fits(value):
		return Dashed
	}
	return ""
}
