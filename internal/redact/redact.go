// Package redact decides whether text from inside a value may be shown. A key, a flag, a variable's name or a
// file's name can itself be a credential: in a table of tokens, or by a slip such as a password in the wrong field.
// So all such text goes through Name, which lets through only what is plainly a name.
package redact

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Withheld stands for text that is not shown, where its line already says where it is.
const Withheld = "…"

// Position stands for the text at an index of a list, or of a mapping's sorted keys. It counts from 1.
func Position(index int) string { return "#" + strconv.Itoa(index+1) }

// Name is the text if that is plainly a name, and else the stand-in: Withheld or a Position.
func Name(text, standIn string) string {
	if IsName(text) {
		return text
	}
	return standIn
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

const (
	longestName = 120
	// "AUTHORIZATIONCREDENTIALS" fits, and 26 letters of base32 do not.
	longestWord = 24
	// A date fits, and the digits of a UUID do not.
	mostDigits = 10
	mostSpaces = 2
	separators = "_.-/:$[] "
)

const (
	// Such as db, Password and TLS.
	letters = `(?:[A-Z]?[a-z]+|[A-Z]+)`
	// Such as the end of sha256, of k8s, of NEO4J and of v1beta1.
	number = `(?:\d+(?:[A-Za-z]|(?:alpha|beta|rc)\d*)?)`
)

// A part is what stands between separators: DB, oauth2Proxy, 01, k8s. Digits inside a word, as in Zebra77horse, fit none.
var part = regexp.MustCompile(`^(?:` + number + `|` + letters + `(?:\d+|[A-Z][a-z]+|[A-Z]+)*?` + number + `?)$`)

// IsName reports whether text is plainly a name: a few words that people can say, such as DB_PASSWORD,
// --auth-token or config/app.v2.yaml. A password that is such words cannot be told from one, so callers
// must also keep back what the syntax shows to be a value.
func IsName(text string) bool {
	if text == "" || len(text) > longestName || strings.Count(text, " ") > mostSpaces {
		return false
	}
	var seen tally
	for p := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if !part.MatchString(p) || !seen.add(p) {
			return false
		}
	}
	// Each joint of a compound such as "pgpassword" may make an odd pair. Nearly half of random pairs are odd.
	return seen.digits <= mostDigits && seen.oddPairs <= 1+seen.pairs/6
}

// tally counts what tells words from random text.
type tally struct{ digits, pairs, oddPairs int }

// add counts one part, and is false for one that is too long or too ragged to be words.
func (t *tally) add(p string) bool {
	words, shortWords, numbers := 0, 0, 0
	for rest := p; rest != ""; {
		word := firstWord(rest)
		rest = rest[len(word):]
		words++
		switch {
		case len(word) > longestWord:
			return false
		case unicode.IsDigit(rune(word[0])):
			t.digits += len(word)
			numbers++
		case len(word) <= 2:
			shortWords++
		default:
			t.countPairs(strings.ToLower(word))
		}
	}
	// v1beta1 and i18n pass, and x7Qk2 does not.
	return numbers <= 2 && shortWords <= 2 && (shortWords+numbers <= 3 || words >= 6)
}

// firstWord cuts at the first change between digits and letters, or at the capital that starts the next word.
func firstWord(text string) string {
	for i := 1; i < len(text); i++ {
		before, here := rune(text[i-1]), rune(text[i])
		startsWord := unicode.IsUpper(here) && (unicode.IsLower(before) || i+1 < len(text) && unicode.IsLower(rune(text[i+1])))
		if startsWord || unicode.IsDigit(before) != unicode.IsDigit(here) {
			return text[:i]
		}
	}
	return text
}

// followers holds, for each letter from a to z, those that commonly follow it in English and in programs' names.
var followers = [26]string{
	"bcdfgiklmnprstuvwxyz", "aeijlorsuy", "acehiklorstuy", "abdegilmorsuy", "abcdefgilmnopqrstuvwxy", "aefilorstuy",
	"aeghilnorsu", "aeimortuy", "abcdefgklmnoprstvxz", "aeiosu", "aeiostu", "abdeilopstuvy", "abeilmopqsuy",
	"acdefgiklnostuvy", "abcdfgiklmnoprstuvwxy", "aeghiloprstuwy", "lu", "abcdefgiklmnoprstuvy", "acehiklmopqstuwy",
	"acehilmoprstuwy", "abcdefgilmnprstx", "aeio", "adehinorsw", "aceipty", "aemnopst", "aeio",
}

func (t *tally) countPairs(word string) {
	// An abbreviation such as "smtp" or "jwt" follows no rule.
	const longestAbbreviation = 5
	if len(word) <= longestAbbreviation {
		return
	}
	for i := 1; i < len(word); i++ {
		t.pairs++
		if strings.IndexByte(followers[word[i-1]-'a'], word[i]) < 0 {
			t.oddPairs++
		}
	}
}
