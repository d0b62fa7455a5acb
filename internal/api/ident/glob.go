package ident

import "strings"

// Glob reports whether text fits a pattern in which * stands for any run of characters.
// Nothing else is special, since fields and names hold brackets, colons and slashes.
func Glob(pattern, text string) bool {
	part, pattern, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, part)
	if !ok || !wild {
		return ok && text == ""
	}
	for {
		part, pattern, wild = strings.Cut(pattern, "*")
		if !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
		if !ok {
			return false
		}
	}
}
