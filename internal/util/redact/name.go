package redact

import (
	"regexp"
	"slices"
	"strings"
)

// The bounds were set on the 15,000 distinct keys, flags and variables of 21 public repositories' manifests.
const (
	longestName = 160
	// "spreadconstraintsenabled" fits, and 26 letters of base32 do not.
	longestWord = 25
	// A date fits, and the digits of a UUID do not.
	mostDigits = 10
	mostSpaces = 2
	// An abbreviation such as "smtp" or "tsdb" follows no rule.
	longestAbbreviation = 5
	// Nor does a product's name such as "slurmctld".
	longestUnpronounceable = 10
	separators             = "_.-/:$[] "
)

// IsName reports whether text is plainly a name: words that people can say, with a few abbreviations and numbers,
// such as DB_PASSWORD, --auth-token or config/log4j2.properties. A password that is such words cannot be told from
// one, so callers must also keep back what the syntax shows to be a value.
//
// The text is cut into parts at its separators, and each part into words at its capitals and digits. Then
//
//	Zebra77horse      fails, for digits inside a part,
//	Summer2024        for a long number after a word,
//	xKfQpaLw          for a part that is mostly unpronounceable, and
//	qzvk-wjxp-hgfd    for having nothing that can be said.
func IsName(text string) bool {
	if text == "" || len(text) > longestName || strings.Count(text, " ") > mostSpaces {
		return false
	}
	var whole charCounts
	alone := !strings.ContainsFunc(strings.TrimFunc(text, isSeparator), isSeparator)
	for part := range strings.FieldsFuncSeq(text, isSeparator) {
		counted, ok := countPart(part, alone)
		if !ok {
			return false
		}
		whole.pronounceable += counted.pronounceable
		whole.unpronounceable += counted.unpronounceable
		whole.digits += counted.digits
	}
	// "ssl.crt" is all abbreviations. Past that length, words must carry them.
	const unpronounceableAlone = 7
	return whole.digits <= mostDigits && whole.unpronounceable <= max(unpronounceableAlone, whole.pronounceable+2)
}

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

// charCounts counts the characters of a name by the sort of word that they stand in.
type charCounts struct{ pronounceable, unpronounceable, digits int }

// numbered holds the trade's words that have digits in them. One stands before any that it starts with.
var numbered = byInitial(`k0s k3s k8s k14s s3 ec2 log4j2 log4j neo4j2 neo4j slf4j2 slf4j resilience4j2 resilience4j i18n l10n e2e p2p
	o11y n8n l5d 2xx 4xx 5xx 2fa oauth2 auth0 sha1 sha256 sha384 sha512 md5 aes128 aes256 base64 utf8 x509 pkcs8 pkcs11 pkcs12 p12
	ed25519 ipv4 ipv6 http01 dns01 route53 amd64 arm64 x86 o365 m365 psycopg2 r2dbc`)

// Such as v1, v1beta1, V2 and rfc3339.
var versionOrRFC = regexp.MustCompile(`^(?i:v\d{1,2}(?:(?:alpha|beta)\d?)?|rfc\d{4})`)

// knownTerm is the numbered word, version or RFC that a part starts with, or "".
func knownTerm(part string) string {
	if strings.IndexByte("vVrR", part[0]) >= 0 && versionOrRFC.MatchString(part) {
		return versionOrRFC.FindString(part)
	}
	return part[:numbered.lengthAt(part)]
}

// prefixLength counts the characters of one class at the start of text.
func prefixLength(text string, inClass func(byte) bool) int {
	n := 0
	for n < len(text) && inClass(text[n]) {
		n++
	}
	return n
}

// nextWord gives the word that a part starts with, or "" at a character that no name has.
func nextWord(part string) (word string, known bool) {
	if hasDigit(part) {
		term := knownTerm(part)
		if term != "" && (len(term) == len(part) || !isDigit(part[len(term)])) {
			return term, true
		}
	}
	capitals := prefixLength(part, isCapital)
	small := prefixLength(part[capitals:], isSmall)
	switch {
	case capitals+small == 0:
		return part[:prefixLength(part, isDigit)], false
	case capitals <= 1 || small == 0 || part[capitals:capitals+small] == "s": // As in db, Password, TLS and URLs.
		return part[:capitals+small], false
	}
	return part[:capitals-1], false // In TLSConfig, the C starts the next word.
}

// countPart counts one part, and is false for one that is not words. alone is set when the part is the whole text.
func countPart(part string, alone bool) (charCounts, bool) {
	var t charCounts
	words, unpronounceableWords := 0, 0
	for rest := part; rest != ""; words++ {
		word, known := nextWord(rest)
		before := part[:len(part)-len(rest)]
		rest = rest[len(word):]
		switch {
		case word == "" || len(word) > longestWord:
			return t, false
		case known:
			// A known term proves nothing either way: "s3" and "v2" turn up in random text too.
		case isDigit(word[0]):
			if !numberFits(before, word, rest, alone) {
				return t, false
			}
			t.digits += len(word)
		case isPronounceable(word):
			t.pronounceable += len(word)
		case slices.Contains(shortWords, strings.ToLower(word)) && (words == 0 || isCapital(word[0])):
		case len(word) > longestUnpronounceable:
			return t, false
		default:
			t.unpronounceable += len(word)
			unpronounceableWords++
		}
	}
	if words <= 1 || words == 2 && t.digits > 0 {
		return t, true
	}
	// Random letters in both cases fall into many short words, of which few can be said.
	const lettersPerWord = 3
	long := len(part) >= lettersPerWord*words || words == 2
	return t, long && t.unpronounceable <= t.pronounceable/2+3 && unpronounceableWords <= 1+t.pronounceable/12
}

// numberFits reports whether digits stand where names have them: alone, or briefly at the end of a word.
func numberFits(before, number, after string, alone bool) bool {
	const longestSuffix = 2
	switch {
	case hasDigit(before):
		return false
	case before == "":
		return after == "" || len(number) <= longestSuffix && len(after) <= len("Gi") && !hasDigit(after)
	case after != "":
		// As in "http2Enabled" and "l7Proxy".
		return len(number) == 1 && isCapital(after[0]) && len(after) > 2 && isSmall(after[1]) && isSmall(after[2])
	case alone && len(before) >= longestAbbreviation:
		// "server1" is as often a name as a password. "Server1" and "server12" are more often the latter.
		capitalised := isCapital(before[0]) && isSmall(before[1])
		return len(number) == 1 && !capitalised
	}
	return len(number) <= longestSuffix || len(before) == 1 && len(number) <= len("2024")
}

func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isSmall(c byte) bool   { return 'a' <= c && c <= 'z' }
func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }

func hasDigit(text string) bool {
	return prefixLength(text, func(c byte) bool { return !isDigit(c) }) < len(text)
}
