package text

import (
	"math/bits"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// prefiltered is a regular expression that first asks whether a text has the characters and words that a match would need.
// `\$\{.*\}` needs a $, a { and a }, and `^\d+$` needs digits alone. A value is held against a hundred expressions and has the characters of
// few, and asking takes a few instructions where Go's matcher takes a microsecond. Without it, a scan of
// 400 dashboards takes three quarters longer.
type prefiltered struct {
	*regexp.Regexp
	needs need
}

func prefilter(pattern string) prefiltered {
	compiled := regexp.MustCompile(pattern)
	tree, _ := syntax.Parse(pattern, syntax.Perl) // It has been compiled.
	return prefiltered{Regexp: compiled, needs: needOf(tree)}
}

// matches is MatchString for a text that has these characters.
func (s *prefiltered) matches(text string, has characters) bool {
	return s.needs.metBy(text, has) && s.MatchString(text)
}

func (s *prefiltered) fits(text string) bool { return s.matches(text, charactersOf(text)) }

// characters is a set of characters, with a bit for each of ASCII. All others share the last bit.
type characters struct{ low, high uint64 }

func (c *characters) add(r rune) {
	r = min(r, unicode.MaxASCII)
	if r < 64 {
		c.low |= 1 << r
	} else {
		c.high |= 1 << (r - 64)
	}
}

func (c characters) meet(other characters) bool { return c.low&other.low|c.high&other.high != 0 }

func (c characters) with(other characters) characters {
	return characters{c.low | other.low, c.high | other.high}
}

func (c characters) others() characters { return characters{^c.low, ^c.high} }

func charactersOf(text string) (has characters) {
	for i := range len(text) {
		has.add(rune(text[i]))
	}
	return has
}

// need is what a text must be like for an expression to match.
type need struct {
	// The text has every character of all, and no character of none.
	all, none characters
	// The text has a character of each class.
	classes []characters
	// The text has each of these words, which are in lower case, in any case.
	words []string
	// The text meets one branch of each choice.
	choices [][]need
}

func (n *need) metBy(text string, has characters) bool {
	if n.all.meet(has.others()) || n.none.meet(has) {
		return false
	}
	for _, class := range n.classes {
		if !class.meet(has) {
			return false
		}
	}
	for _, word := range n.words {
		if !mayContain(text, word) {
			return false
		}
	}
	for _, branches := range n.choices {
		if !anyMetBy(branches, text, has) {
			return false
		}
	}
	return true
}

// mayContain reports whether text has a word in any case. Beyond ASCII a letter has other spellings, so there it may.
func mayContain(text, word string) bool {
	const caseBit = 'a' - 'A'
	for i := range len(text) {
		if text[i] > unicode.MaxASCII || text[i]|caseBit == word[0]|caseBit && hasPrefixFold(text[i:], word) {
			return true
		}
	}
	return false
}

func anyMetBy(branches []need, text string, has characters) bool {
	for i := range branches {
		if branches[i].metBy(text, has) {
			return true
		}
	}
	return false
}

func needOf(tree *syntax.Regexp) need {
	var n need
	n.add(tree)
	return n
}

// add takes in a part of an expression. One that may be absent, or be anything, needs nothing.
func (n *need) add(part *syntax.Regexp) {
	if anchored(part, syntax.OpBeginText) && anchored(part, syntax.OpEndText) {
		n.none = n.none.with(consumed(part).others())
	}
	switch {
	case part.Op == syntax.OpLiteral:
		for _, r := range part.Rune {
			n.addClass(spellings(r, part.Flags&syntax.FoldCase != 0))
		}
		if len(part.Rune) > 1 {
			n.words = append(n.words, strings.ToLower(string(part.Rune)))
		}
	case part.Op == syntax.OpCharClass:
		n.addClass(inRanges(part.Rune))
	case part.Op == syntax.OpAlternate:
		branches := make([]need, len(part.Sub))
		for i, branch := range part.Sub {
			branches[i] = needOf(branch)
		}
		n.choices = append(n.choices, branches)
	case part.Op == syntax.OpConcat, part.Op == syntax.OpCapture, part.Op == syntax.OpPlus, part.Op == syntax.OpRepeat && part.Min > 0:
		for _, sub := range part.Sub {
			n.add(sub)
		}
	}
}

func (n *need) addClass(class characters) {
	if bits.OnesCount64(class.low)+bits.OnesCount64(class.high) == 1 {
		n.all = n.all.with(class)
	} else {
		n.classes = append(n.classes, class)
	}
}

// anchored reports whether every match of a part passes an anchor. One that passes both is the whole text.
func anchored(part *syntax.Regexp, anchor syntax.Op) bool {
	has := func(sub *syntax.Regexp) bool { return anchored(sub, anchor) }
	if part.Op == syntax.OpAlternate {
		return !slices.ContainsFunc(part.Sub, func(sub *syntax.Regexp) bool { return !has(sub) })
	}
	return part.Op == anchor || (part.Op == syntax.OpConcat || part.Op == syntax.OpCapture) && slices.ContainsFunc(part.Sub, has)
}

// consumed is every character that a part can match.
func consumed(part *syntax.Regexp) (all characters) {
	switch part.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return all.others()
	case syntax.OpCharClass:
		return inRanges(part.Rune)
	case syntax.OpLiteral:
		for _, r := range part.Rune {
			all = all.with(spellings(r, part.Flags&syntax.FoldCase != 0))
		}
	default:
		for _, sub := range part.Sub {
			all = all.with(consumed(sub))
		}
	}
	return all
}

func spellings(r rune, anyCase bool) (class characters) {
	class.add(r)
	for other := unicode.SimpleFold(r); anyCase && other != r; other = unicode.SimpleFold(other) {
		class.add(other)
	}
	return class
}

// inRanges takes the first and last character of each range.
func inRanges(bounds []rune) (class characters) {
	for span := range slices.Chunk(bounds, 2) {
		for r := min(span[0], unicode.MaxASCII); r <= min(span[1], unicode.MaxASCII); r++ {
			class.add(r)
		}
	}
	return class
}
