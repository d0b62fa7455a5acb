// Package jsonscan goes through JSON that is in memory, and builds nothing of it. A Checker finds where a value ends and
// whether it is valid, and a Cursor then takes from it the parts that are wanted. Most of a cluster's dump is wanted by
// nobody, and a general decoder spends several times as long on passing over that. Tests hold both to jsontext.
package jsonscan

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Each function here is given the position at which a token starts, and gives the position after the token.
// For a faulty token it gives the complement (^) of the fault's position, which is negative.

// The lowest and the highest bit of each byte in a word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// spaceEnd passes over white space, of which there may be none.
func spaceEnd(text []byte, i int) int {
	for i < len(text) && isSpace[text[i]] {
		i++
	}
	return i
}

var isSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}

// plainEnd passes over the bytes of a string that stand for themselves in ASCII, eight at a time.
func plainEnd(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		// Each subtraction sets the high bit of the first byte that is below what is subtracted.
		word := binary.LittleEndian.Uint64(text[i:])
		controls := word - ' '*lowBits
		quotes := (word ^ '"'*lowBits) - lowBits
		backslashes := (word ^ '\\'*lowBits) - lowBits
		if others := (word | controls | quotes | backslashes) & highBits; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] < 0x80 && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

// stringEnd also tells whether the string is plain: ASCII with no escape. It need not be valid UTF-8.
func stringEnd(text []byte, i int) (end int, isPlain bool) {
	isPlain = true
	for i++; i >= 0; isPlain = false {
		i = plainEnd(text, i)
		switch {
		case i == len(text) || text[i] < ' ':
			return ^i, false
		case text[i] == '"':
			return i + 1, isPlain
		case text[i] == '\\':
			i = escapeEnd(text, i)
		default:
			i++
		}
	}
	return i, false
}

func escapeEnd(text []byte, i int) int {
	if isOneOf(text, i+1, `n"\/bfrt`) {
		return i + 2
	}
	if !isOneOf(text, i+1, "u") {
		return ^(i + 1)
	}
	for digit := i + 2; digit < i+6; digit++ {
		if !isOneOf(text, digit, "0123456789abcdefABCDEF") {
			return ^digit
		}
	}
	return i + 6
}

func isOneOf(text []byte, i int, set string) bool {
	return i < len(text) && strings.IndexByte(set, text[i]) >= 0
}

func is(text []byte, i int, wanted byte) bool { return i < len(text) && text[i] == wanted }

// scalarEnd passes over true, false, null or a number.
func scalarEnd(text []byte, i int) int {
	switch {
	case is(text, i, 't'):
		return wordEnd(text, i, "true")
	case is(text, i, 'f'):
		return wordEnd(text, i, "false")
	case is(text, i, 'n'):
		return wordEnd(text, i, "null")
	}
	return numberEnd(text, i)
}

func wordEnd(text []byte, i int, word string) int {
	for n := range len(word) {
		if !is(text, i+n, word[n]) {
			return ^(i + n)
		}
	}
	return i + len(word)
}

func numberEnd(text []byte, i int) int {
	if is(text, i, '-') {
		i++
	}
	if is(text, i, '0') {
		i++
	} else {
		i = digitsEnd(text, i)
	}
	if i >= 0 && is(text, i, '.') {
		i = digitsEnd(text, i+1)
	}
	if i < 0 || !is(text, i, 'e') && !is(text, i, 'E') {
		return i
	}
	if isOneOf(text, i+1, "+-") {
		i++
	}
	return digitsEnd(text, i+1)
}

// digitsEnd passes over at least one digit.
func digitsEnd(text []byte, start int) int {
	i := start
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	if i == start {
		return ^i
	}
	return i
}
