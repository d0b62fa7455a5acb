package redact

import (
	"regexp"
	"strings"
)

var uuid = regexp.MustCompile(`(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`)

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
		run++
		before = class
	}
	return strings.Count(text, "-") >= 4 && uuid.MatchString(text)
}

// classOf is 'a' for a small letter, 'A' for a capital, '0' for a digit, and 0 for any other byte.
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
