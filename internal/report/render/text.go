package render

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Style is the tone of some text.
type Style string

// The styles.
const (
	Plain    Style = ""
	Bold     Style = "bold"
	Faint    Style = "faint"
	Critical Style = "critical"
	Bad      Style = "bad"
	Warning  Style = "warning"
	Good     Style = "good"
	Accent   Style = "accent"
)

// Text is a line's words. It is empty where there are none.
type Text []Span

// Span is some words of one kind.
type Span struct {
	Words string
	Style Style
	// Name is set for what people copy or search for, such as an object's name.
	Name bool
	// Quoted is set for a Name that stands between backticks where it cannot have a font of its own.
	Quoted bool
	// Strong is set for words that stand out in a medium that has no colours.
	Strong bool
}

func textOf(span Span) Text {
	if span.Words == "" {
		return nil
	}
	return Text{span}
}

// Words is plain text.
func Words(words string) Text { return textOf(Span{Words: words}) }

// Name is the name of a subject, an object or a file.
func Name(name string) Text { return textOf(Span{Words: name, Name: true}) }

// Strong is text that stands out.
func Strong(words string) Text { return textOf(Span{Words: words, Strong: true}) }

// Styled is text with a style other than its paragraph's.
func Styled(style Style, words string) Text { return textOf(Span{Words: words, Style: style}) }

// Advice is text in which commands stand between backticks.
func Advice(words string) Text {
	parts := strings.Split(words, "`")
	if len(parts)%2 == 0 {
		return Words(words)
	}
	text := make(Text, len(parts))
	for i, part := range parts {
		isCommand := i%2 == 1
		text[i] = Span{Words: part, Name: isCommand, Quoted: isCommand}
	}
	return slices.DeleteFunc(text, func(span Span) bool { return span == Span{} })
}

// Names lists the first of some names, and counts the rest. It names a rest of one, as english.Some does.
func Names(names []string, most int) Text {
	var parts []Text
	for i, name := range names {
		if i == most && len(names) > most+1 {
			parts = append(parts, Words(strconv.Itoa(len(names)-most)+" more"))
			break
		}
		parts = append(parts, Name(name))
	}
	last := max(0, len(parts)-1)
	return Join(" and ", Join(", ", parts[:last]...), slices.Concat(parts[last:]...))
}

// Join puts a separator between the parts that are not empty.
func Join(separator string, parts ...Text) Text {
	var text Text
	for _, part := range parts {
		if len(text) > 0 && len(part) > 0 {
			text = append(text, Words(separator)...)
		}
		text = append(text, part...)
	}
	return text
}

// Between puts words on either side of a text, unless it is empty.
func (t Text) Between(before, after string) Text {
	if len(t) == 0 {
		return nil
	}
	return slices.Concat(Words(before), t, Words(after))
}

// String gives the words alone.
func (t Text) String() string {
	return t.format(Span.plain)
}

func (s Span) plain() string {
	if s.Quoted {
		return "`" + s.Words + "`"
	}
	return s.Words
}

func (t Text) format(spanText func(Span) string) string {
	var out strings.Builder
	for _, span := range t {
		out.WriteString(spanText(span))
	}
	return out.String()
}

// Unsafe reports whether a character could move a terminal's cursor or reorder the text around it.
func Unsafe(r rune) bool {
	if r <= unicode.MaxASCII {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == 0xFFFE || r == 0xFFFF
}

// Printable writes control characters as escapes, so that text can be shown as it is.
func Printable(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, Unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if Unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
