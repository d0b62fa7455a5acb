// Package redact decides whether text from inside a value may be shown. A key, a flag, a variable's name or a
// file's name can itself be a credential: in a table of tokens, or by a slip such as a password in the wrong field.
// So all such text goes through Name, which lets through only what is plainly a name.
package redact

import (
	"strconv"
	"strings"
)

// Withheld stands for text that is not shown, where its line already says where it is.
const Withheld = "…"

// Position stands for the text at an index of a list, or of a mapping's sorted keys. It counts from 1.
func Position(index int) string { return "#" + strconv.Itoa(index+1) }

// IsPosition reports whether text is what Position gives.
func IsPosition(text string) bool {
	digits, found := strings.CutPrefix(text, "#")
	const longest = 4
	return found && digits != "" && len(digits) <= longest && prefixLength(digits, isDigit) == len(digits)
}

// Name is the text if that is plainly a name, and else the stand-in: Withheld or a Position.
func Name(text, standIn string) string {
	if IsName(text) {
		return text
	}
	return standIn
}

// ObjectName is the name of an object or a kind, unless it has the marks of a password, which no API server accepts in
// such a name: capitals, among random text or around a digit. A placeholder such as RELEASE-NAME-db is shown.
func ObjectName(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
		return text
	}
	for word := range strings.FieldsFuncSeq(text, isLabelSeparator) {
		looksSecret := hasPasswordWord(word) || IsRandom(word) && !IsName(word)
		if looksSecret && word != strings.ToLower(word) && word != strings.ToUpper(word) {
			return Withheld
		}
	}
	return text
}

// Path is Name for each segment of a path with slashes.
func Path(text string) string {
	segments := strings.Split(text, "/")
	for i, segment := range segments {
		if strings.Trim(segment, ".") != "" {
			segments[i] = Name(segment, Withheld)
		}
	}
	return strings.Join(segments, "/")
}
