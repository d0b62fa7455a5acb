package rules

import (
	"crypto/rand"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
)

// standIns holds what a rule is not given because it differs from one input to the next: locations, and the names that
// the rule only quotes. The rule gets a numbered stand-in for each, and its verdicts get the real ones back.
type standIns struct {
	locations []ident.Location
	names     []string
}

// The stand-in of a location has this file, and its number as its line.
const standInFile = "(a location)"

// The stand-in of a name is its number between two of these. It is new in each run, so no text of an input can hold it.
var standInMark = strings.ToLower(rand.Text())

// isPlain reports whether a text is like the stand-in of a name in all that a message asks of one: it is not empty, is
// no wildcard, and needs no quotes in a shell. Any other text is given as it is.
func isPlain(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789.:/@_-") == ""
}

func (s *standIns) reset() {
	s.locations = s.locations[:0]
	s.names = s.names[:0]
}

func (s *standIns) location(at ident.Location) ident.Location {
	s.locations = append(s.locations, at)
	return ident.Location{File: standInFile, Line: len(s.locations) - 1}
}

func (s *standIns) name(text string) string {
	s.names = append(s.names, text)
	return standInMark + strconv.Itoa(len(s.names)-1) + standInMark
}

// restore gives a verdict what its stand-ins stand for.
func (s *standIns) restore(v *Verdict) {
	if at := v.Location; at.File == standInFile && at.Line >= 0 && at.Line < len(s.locations) {
		v.Location = s.locations[at.Line]
	}
	if len(s.names) == 0 {
		return
	}
	for _, text := range []*string{&v.Message, &v.Fix, &v.Field, &v.Key, &v.Object.Namespace, &v.Object.Name} {
		*text = s.withNames(*text)
	}
}

func (s *standIns) withNames(text string) string {
	if !strings.Contains(text, standInMark) {
		return text
	}
	parts := strings.Split(text, standInMark)
	for i := 1; i < len(parts); i += 2 {
		if n, err := strconv.Atoi(parts[i]); err == nil && n >= 0 && n < len(s.names) {
			parts[i] = s.names[n]
		}
	}
	return strings.Join(parts, "")
}
