// Package english writes counts and lists as a sentence has them.
package english

import (
	"strconv"
	"strings"
)

// Count is a number with its noun: "no pods", "1 pod", "3 identities".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	plural := noun + "s"
	if stem, found := strings.CutSuffix(noun, "y"); found && !strings.ContainsAny(stem[max(0, len(stem)-1):], "aeiou") {
		plural = stem + "ies"
	}
	if n == 0 {
		return "no " + plural
	}
	return strconv.Itoa(n) + " " + plural
}

// List is "a", "a and b" or "a, b and c".
func List(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// Some names the first of some names, and counts the rest. A rest of one is named, since "1 more" would be no shorter.
func Some(names []string, most int) string {
	if len(names) <= most+1 {
		return List(names)
	}
	return AndMore(names[:most], len(names)-most)
}

// AndMore lists some names, and counts the others that there are.
func AndMore(names []string, more int) string {
	if more <= 0 {
		return List(names)
	}
	return strings.Join(names, ", ") + " and " + strconv.Itoa(more) + " more"
}

// Capital starts a sentence with some words of ours.
func Capital(words string) string {
	if words == "" {
		return ""
	}
	return strings.ToUpper(words[:1]) + words[1:]
}
