// Package shell writes the commands that reports suggest.
package shell

import "al.essio.dev/pkg/shellescape"

// Quote makes one word of text for a POSIX shell.
func Quote(text string) string { return shellescape.Quote(text) }

// Command joins words into a line that a POSIX shell splits into the same words.
func Command(words ...string) string { return shellescape.QuoteCommand(words) }
