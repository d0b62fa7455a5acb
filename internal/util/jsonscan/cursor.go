package jsonscan

import "github.com/go-json-experiment/json/jsontext"

// Cursor stands before a value of a valid text. On any other text it gives nonsense, but comes to an end.
type Cursor struct {
	text []byte
	at   int
}

// NewCursor stands at the start of a text.
func NewCursor(text []byte) Cursor { return Cursor{text: text} }

// IsBetweenTokens reports whether a byte is white space, a comma or a colon.
func IsBetweenTokens(b byte) bool { return between[b] }

var between = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true}

// Peek is the first byte of the next token, or 0 at the end of the text.
func (c *Cursor) Peek() byte {
	for i := c.at; i < len(c.text); i++ {
		if first := c.text[i]; !between[first] {
			c.at = i
			return first
		}
	}
	c.at = len(c.text)
	return 0
}

// Enter goes into an object or an array. It is false unless the next value opens with that bracket.
func (c *Cursor) Enter(bracket byte) bool {
	if c.Peek() != bracket {
		return false
	}
	c.at++
	return true
}

// More reports whether the object or array that was entered goes on, and leaves it if not.
func (c *Cursor) More() bool {
	next := c.Peek()
	if next == '}' || next == ']' {
		c.at++
		return false
	}
	return next != 0
}

// Text takes a name or a string. It is false for any other value, and for invalid UTF-8.
// What it gives lies in the cursor's text or, if the string has escapes, in room.
func (c *Cursor) Text(room *[]byte) ([]byte, bool) {
	if c.Peek() != '"' {
		return nil, false
	}
	start := c.at
	end, isPlain := stringEnd(c.text, start)
	c.moveTo(end)
	if isPlain {
		return c.text[start+1 : end-1], true
	}
	var err error
	*room, err = jsontext.AppendUnquote((*room)[:0], c.text[start:c.at])
	return *room, err == nil
}

// Value takes a value as it is written.
func (c *Cursor) Value() []byte {
	first, start := c.Peek(), c.at
	switch first {
	case '"':
		end, _ := stringEnd(c.text, start)
		c.moveTo(end)
	case '{', '[':
		c.moveTo(bracketsEnd(c.text, start))
	default:
		c.moveTo(scalarEnd(c.text, start))
	}
	return c.text[start:c.at]
}

// moveTo takes a fault for the end of the text.
func (c *Cursor) moveTo(end int) {
	c.at = end
	if end < 0 {
		c.at = len(c.text)
	}
}

// bracketsEnd passes over an object or an array, and looks at nothing but its strings and brackets.
func bracketsEnd(text []byte, i int) int {
	for depth := 0; i >= 0 && i < len(text); {
		if text[i] == '"' {
			i, _ = stringEnd(text, i)
			continue
		}
		depth += int(nesting[text[i]])
		i++
		if depth == 0 {
			return i
		}
	}
	return ^len(text)
}

var nesting = [256]int8{'{': 1, '[': 1, '}': -1, ']': -1}
