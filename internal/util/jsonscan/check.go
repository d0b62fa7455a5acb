package jsonscan

import (
	"errors"
	"hash/maphash"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deep a value may be nested, as in Go's decoders.
const MaxDepth = 10_000

// What may be wrong with a value.
var (
	ErrCut       = errors.New("it ends too soon")
	ErrCharacter = errors.New("an unexpected character")
	ErrTooDeep   = errors.New("it is nested too deep")
)

// Checker checks one value after another. Its fields describe the latest.
type Checker struct {
	// Members are those of the value itself, if it is an object.
	Members []Member
	// Repeats is set where a name stands twice in one object, at any depth.
	Repeats bool

	// names holds a hash of each name in the objects that are open.
	names   []uint64
	tooDeep bool
}

// Member is a name without its quotes and escapes, and a value as it is written.
type Member struct{ Name, Value []byte }

// Check gives the length of the value that a text starts with or, with an error, the position of the fault.
// A number that ends with the text counts as cut.
func (c *Checker) Check(text []byte) (int, error) {
	*c = Checker{Members: c.Members[:0], names: c.names[:0]}
	end := c.valueEnd(text, spaceEnd(text, 0), 0)
	switch {
	case c.tooDeep:
		return ^end, ErrTooDeep
	case ^end == len(text), end == len(text) && isOneOf(text, end-1, "0123456789"):
		return len(text), ErrCut
	case end < 0:
		return ^end, ErrCharacter
	}
	return end, nil
}

// valueEnd is given how many objects and arrays lie around the value.
func (c *Checker) valueEnd(text []byte, i, depth int) int {
	switch {
	case is(text, i, '"'):
		end, _ := stringEnd(text, i)
		return end
	case !is(text, i, '{') && !is(text, i, '['):
		return scalarEnd(text, i)
	case depth == MaxDepth:
		c.tooDeep = true
		return ^i
	case text[i] == '{':
		return c.objectEnd(text, i, depth)
	}
	return c.arrayEnd(text, i, depth)
}

func (c *Checker) arrayEnd(text []byte, i, depth int) int {
	i = spaceEnd(text, i+1)
	if is(text, i, ']') {
		return i + 1
	}
	for {
		i = c.valueEnd(text, i, depth+1)
		if i < 0 {
			return i
		}
		i = spaceEnd(text, i)
		if is(text, i, ']') {
			return i + 1
		}
		if !is(text, i, ',') {
			return ^i
		}
		i = spaceEnd(text, i+1)
	}
}

// The seed is new in each run, so nobody can write two names that share a hash.
var seed = maphash.MakeSeed()

func (c *Checker) objectEnd(text []byte, i, depth int) int {
	i = spaceEnd(text, i+1)
	if is(text, i, '}') {
		return i + 1
	}
	firstName := len(c.names)
	for is(text, i, '"') {
		nameEnd, isPlain := stringEnd(text, i)
		if nameEnd < 0 {
			return nameEnd
		}
		name := text[i+1 : nameEnd-1]
		if !isPlain {
			name, _ = jsontext.AppendUnquote(nil, text[i:nameEnd]) // It mends invalid UTF-8, and only then reports an error.
		}
		c.names = append(c.names, maphash.Bytes(seed, name))

		i = spaceEnd(text, nameEnd)
		if !is(text, i, ':') {
			return ^i
		}
		start := spaceEnd(text, i+1)
		i = c.valueEnd(text, start, depth+1)
		if i < 0 {
			return i
		}
		if depth == 0 {
			c.Members = append(c.Members, Member{Name: name, Value: text[start:i]})
		}

		i = spaceEnd(text, i)
		if is(text, i, '}') {
			c.Repeats = c.Repeats || hasRepeat(c.names[firstName:])
			c.names = c.names[:firstName]
			return i + 1
		}
		if !is(text, i, ',') {
			return ^i
		}
		i = spaceEnd(text, i+1)
	}
	return ^i
}

func hasRepeat(hashes []uint64) bool {
	const worthSorting = 32
	if len(hashes) >= worthSorting {
		slices.Sort(hashes)
		return len(slices.Compact(hashes)) < len(hashes)
	}
	for i, hash := range hashes {
		if slices.Contains(hashes[:i], hash) {
			return true
		}
	}
	return false
}
