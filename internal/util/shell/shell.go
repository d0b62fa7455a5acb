// Package shell writes the commands that reports suggest.
package shell

import (
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Quote makes one word of text for a POSIX shell.
func Quote(text string) string { return shellescape.Quote(text) }

// Command joins words into a line that a POSIX shell splits into the same words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}
