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
	// Programs come with these passwords.
	stockPasswords = set("admin root guest secret qwerty letmein")
	// A key such as dbuser or uname holds a user's name, which may be admin or root too.
	userOrRole = regexp.MustCompile(`us(e?r|ua)|name|login|account|role|admin|root|db`)
	// After these words a number is a version, or one of a series.
	countedWords = set(`postgres postgresql mysql mariadb mongo mongodb redis oracle python java ruby debian ubuntu centos rhel llama
		http oauth saml socks base pkcs argon chacha latin cuda node worker shard replica cluster rack zone stage staging prod
		value data item file custom option`)
)

// IsGuessable reports whether a value is made as weak passwords are: a word and a number (tulip42), words about a
// password (ann-password), a run of digits, a program's stock password, or the user's name that is its key, perhaps with
// an ending (monitor: monitory).
// Some settings are made so too, so this is less evidence than IsPasswordLike.
func IsGuessable(key, value string, kind Kind) bool {
	lower := strings.ToLower(value)
	switch kind {
	case Mixed:
		match := numberedWord.FindStringSubmatch(lower)
		return match != nil && !countedWords.Has(match[1])
	case Term:
		return slices.ContainsFunc(Split(value), func(word string) bool { return word == "pw" || passwordWords.Has(word) }) ||
			isStockPassword(key, value)
	case Word:
		return plainWord.MatchString(key) && strings.HasPrefix(lower, key) || isStockPassword(key, value)
	case Number:
		digitsInOrder := "1234567890"
		return len(value) >= len("12345") && strings.HasPrefix(digitsInOrder, value)
	default:
		return false
	}
}

// isStockPassword reports whether a value is a password that programs come with, under a key that may be an account's name.
func isStockPassword(key, value string) bool {
	return stockPasswords.Has(value) && plainWord.MatchString(key) && !userOrRole.MatchString(key)
}
