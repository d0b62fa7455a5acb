package redact

import (
	"regexp"
	"strings"
)

var uuid = regexp.MustCompile(`(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`)

// IsRandom reports whether text has a run that no person would type: one that keeps changing between digits, capitals and small letters.
func IsRandom(text string) bool {
	for rest := text; rest != ""; {
		length := prefixLength(rest, func(c byte) bool { return ClassOf(c) != 0 })
		if keepsChanging(rest[:length]) {
			return true
		}
		rest = rest[min(length+1, len(rest)):]
	}
	return strings.Count(text, "-") >= 4 && uuid.MatchString(text)
}

// keepsChanging takes letters and digits. A capital before a small letter starts a word, and is no change.
func keepsChanging(word string) bool {
	const shortest = 12
	if len(word) < shortest {
		return false
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		before, class := ClassOf(word[i-1]), ClassOf(word[i])
		if class != before && (before != 'A' || class != 'a') {
			changes++
		}
	}
	return hasDigit(word) && changes >= 4 && changes*5 > len(word) || changes*7 > len(word)*2
}

// ClassOf is 'a' for a small letter, 'A' for a capital, '0' for a digit, and 0 for any other byte.
func ClassOf(c byte) byte { return classes[c] }

// classes spares each byte of every searched text three comparisons, whose outcomes no processor can foresee.
var classes = func() (all [256]byte) {
	for c := range all {
		all[c] = classOf(byte(c))
	}
	return all
}()

func classOf(c byte) byte {
	switch {
	case isSmall(c):
		return 'a'
	case isCapital(c):
		return 'A'
	case isDigit(c):
		return '0'
	}
	return 0
}
