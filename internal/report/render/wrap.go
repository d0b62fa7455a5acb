package render

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// tie stands for a space at which no line may end. Printable leaves none in a text.
const tie = "\x00"

// Wrapper breaks lines between words, and never inside a name: people search for names, and copy them.
type Wrapper struct {
	// ties joins the words of the names that have several, such as the group "Domain Admins".
	ties *strings.Replacer
}

// NewWrapper makes a Wrapper that keeps some names whole.
func NewWrapper(names []string) Wrapper {
	// Of two names that start alike, a Replacer takes the one that it was given first.
	var pairs []string
	for _, name := range slices.Backward(slices.Sorted(slices.Values(names))) {
		name = Printable(name)
		pairs = append(pairs, name, strings.ReplaceAll(name, " ", tie))
	}
	return Wrapper{strings.NewReplacer(pairs...)}
}

// words cuts printable text at the spaces where a line may end.
func (w Wrapper) words(text string) []string { return strings.Split(w.ties.Replace(text), " ") }

// longestWord is the least width that holds every line of a printable text.
func (w Wrapper) longestWord(text string) int {
	longest := 0
	for _, word := range w.words(text) {
		longest = max(longest, twwidth.Width(untie(word)))
	}
	return longest
}

func untie(word string) string { return strings.ReplaceAll(word, tie, " ") }

// Wrap breaks printable text into lines. A word that is wider than a line has one to itself, and runs over.
func (w Wrapper) Wrap(text string, width int) []string {
	if width == 0 || len(text) <= width {
		return []string{text}
	}
	var lines []string
	line, used := "", 0
	for _, word := range w.words(tieCommands(text, width)) {
		word = untie(word)
		size := twwidth.Width(word)
		if used > 0 && used+1+size <= width {
			line += " " + word
			used += 1 + size
			continue
		}
		if used > 0 {
			lines = append(lines, line)
		}
		line = word
		used = size
	}
	return append(lines, line)
}

// tieCommands keeps what stands between backticks on one line where it fits, so that it can be pasted.
func tieCommands(text string, width int) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		// What touches the backticks goes on the same line.
		before := parts[i-1][strings.LastIndex(parts[i-1], " ")+1:]
		after, _, spaced := strings.Cut(parts[i+1], " ")
		alone := (i == 1 || before != parts[i-1]) && (spaced || i+2 == len(parts))
		if alone && twwidth.Width(before+"`"+parts[i]+"`"+after) <= width {
			parts[i] = strings.ReplaceAll(parts[i], " ", tie)
		}
	}
	return strings.Join(parts, "`")
}
