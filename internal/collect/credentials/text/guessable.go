package text

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// A number that starts with a zero counts through a series, as in worker01.
	numberedWord = regexp.MustCompile(`^([a-z]{4,})[._]?[1-9]\d*$`)
	plainWord    = regexp.MustCompile(`^[a-z]{4,}$`)
	// After these words a number is a version, or one of a series.
	countedWords = set(`postgres postgresql mysql mariadb mongo mongodb redis oracle python java ruby debian ubuntu centos rhel llama
		http oauth saml socks base pkcs argon chacha latin cuda node worker shard replica cluster rack zone stage staging prod
		value data item file custom option`)
)

// IsGuessable reports whether a value is made as weak passwords are: a word and a number (tulip42), words about a
// password (ann-password), or the user's name that is its key, perhaps with an ending (monitor: monitory).
// Some settings are made so too, so this is less evidence than IsPasswordLike.
func IsGuessable(key, value string, kind Kind) bool {
	lower := strings.ToLower(value)
	switch kind {
	case Mixed:
		match := numberedWord.FindStringSubmatch(lower)
		return match != nil && len(value) >= len("tulip4") && !countedWords.Has(match[1])
	case Term:
		return slices.ContainsFunc(Split(value), func(word string) bool { return word == "pw" || passwordWords.Has(word) })
	case Word:
		return plainWord.MatchString(key) && strings.HasPrefix(lower, key)
	default:
		return false
	}
}
