package text

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

// search looks for up to 64 short words in one pass, whatever the case of their letters. All text of a cluster goes through it.
type search struct {
	words []string
	// allowing has, for each of a word's first three places and each byte, a bit for every word that allows that byte there.
	allowing [3][256]uint64
}

func searchFor(words ...string) *search {
	s := &search{words: words}
	for i, word := range words {
		for place := range s.allowing {
			for c := range s.allowing[place] {
				if place >= len(word) || rune(word[place]) == unicode.ToLower(rune(c)) {
					s.allowing[place][c] |= 1 << i
				}
			}
		}
	}
	return s
}

// in reports whether text has one of the words, each of which has two bytes or more.
func (s *search) in(text string) bool {
	for i := 0; i+1 < len(text); i++ {
		third := text[min(i+2, len(text)-1)]
		possible := s.allowing[0][text[i]] & s.allowing[1][text[i+1]] & s.allowing[2][third]
		for ; possible != 0; possible &= possible - 1 {
			if hasPrefixFold(text[i:], s.words[bits.TrailingZeros64(possible)]) {
				return true
			}
		}
	}
	return false
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func hasSuffixFold(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return hasPrefixFold(text[max(0, len(text)-len(suffix)):], suffix) })
}
