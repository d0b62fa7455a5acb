package text

import (
	"strings"

	"secret-audit/internal/util/redact"
)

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
		if redact.ClassOf(text[i]) != redact.ClassOf(text[i-1]) {
			changes++
		}
	}
	return changes*5 >= pairs*2 && strings.ContainsAny(text, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") && !deliberate.fits(text)
}
