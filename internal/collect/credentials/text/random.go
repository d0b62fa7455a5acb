package text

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
func classOf(c byte) byte { return classes[c] }

var classes = func() (table [256]byte) {
	for _, bounds := range []string{"az", "AZ", "09"} {
		for c := bounds[0]; c <= bounds[1]; c++ {
			table[c] = bounds[0]
		}
	}
	return table
}()

// deliberate is what a generator of passwords next to never makes by chance.
var deliberate = shapeOf("",
	form{"a${DB_1}", `\$\{[\w.:-]+\}|\$\([\w.]+\)|^\$[{(][A-Za-z_.]{3}`},
	form{"{{.a}}", `\{\{.*\}\}`},
	form{"vault:a/b2#c", `^<?[a-z+]+:[\w./:#-]+>?$`},
	form{"pg://a", `://`},
	form{"[a-z]{8}", letterRanges},
	form{`{"a":1}`, `^[\[{]+"|\(["']|\[["']`},
	form{"ab1****", `\*{4}|x{5}|X{5}|\.\.\.`},
)

// isGenerated reports whether text is a generated password with symbols. Such a one has, by chance, the marks of a
// reference, a pattern or a placeholder in about 4 cases of 100, but it changes between small letters, capitals,
// digits and symbols at two characters in three, where those change at one in five.
func isGenerated(text string) bool {
	const shortest = 16
	if len(text) < shortest || strings.ContainsAny(text, " \t") || !strings.ContainsAny(text, "!@#$%^&*?<>{([") {
		return false
	}
	pairs, changes := 0, 0
	for i := 1; i < len(text); i++ {
		// Names are joined with these.
		if strings.ContainsAny(text[i-1:i+1], "_.") {
			continue
		}
		pairs++
		if classOf(text[i]) != classOf(text[i-1]) {
			changes++
		}
	}
	return changes*5 >= pairs*2 && strings.ContainsAny(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") && !deliberate.fits(text)
}
