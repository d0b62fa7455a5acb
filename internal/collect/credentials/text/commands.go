package text

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var anyProgram = func() prefiltered {
	var all []string
	for _, option := range passwordOptions {
		all = append(all, strings.Trim(option.programs.String(), "^$"))
	}
	return prefilter(programs(strings.Join(all, "|")).String())
}()

// programIn finds a program of passwordOptions among some words.
func programIn(words []string) string {
	for _, word := range words {
		name := path.Base(strings.TrimLeft(word, "$(`"))
		if len(name) < 20 && anyProgram.fits(name) {
			return name
		}
	}
	return ""
}

// arguments scans the words of a command that no shell splits again. at is the place of a word.
func (s *scanner) arguments(program string, words []string, at func(i int) scanPosition) {
	s.options(program, words, at)
	for i, word := range words {
		key, value, assigns := strings.Cut(word, "=")
		if assigns && strings.HasPrefix(key, "-") && isIdentifier(key) && !strings.Contains(word, " -") {
			s.assign(at(i).under(key), Flag, strings.Trim(value, `"'`))
			continue
		}
		here := at(i)
		here.inValue = here.inValue || i > 0 && takesCredential(words[i-1]) && NamesCredential(words[i-1])
		s.document(here, word)
	}
}

// options finds the passwords that follow a flag, or that a known program takes in a way of its own.
func (s *scanner) options(program string, words []string, at func(i int) scanPosition) {
	first := 0
	for i, word := range words {
		next := ""
		if i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") && !isOperator(words[i+1]) {
			next = words[i+1]
		}
		known := programIn(words[i : i+1])
		switch {
		case isOperator(word):
			program = ""
			first = i
		case known != "" && (i == first || words[i-1] == "--" || !strings.HasPrefix(words[i-1], "-")): // After a flag, it is that flag's value.
			program = known
			first = i
		}
		isValue := false
		for _, option := range passwordOptions {
			if program == "" || !option.programs.MatchString(program) {
				continue
			}
			value, j, ok := option.find(words[max(first, i-len(passwordOptions)):i], words[i:], next)
			if ok {
				s.add(at(i+j).under(program), Command, value)
				isValue = isValue || j == 0
			}
		}
		if !isValue && next != "" && takesCredential(word) && !strings.Contains(next, "=") {
			s.add(at(i+1).under(word), Flag, next)
		}
	}
}

// find reads the password that the first of some words introduces, and tells which of them holds it.
func (o *passwordOption) find(before, words []string, next string) (string, int, bool) {
	if len(o.flags) == 0 {
		if words[0] != o.after || o.distance >= len(words) || slices.ContainsFunc(words[1:o.distance+1], isOption) {
			return "", 0, false
		}
		return words[o.distance], o.distance, true
	}
	for _, flag := range o.flags {
		value, ok := strings.CutPrefix(words[0], flag)
		if !ok || o.after != "" && !slices.Contains(before, o.after) || value != "" && !o.attached && o.pair == "" {
			continue
		}
		at := 0
		if value == "" && !o.attached {
			value = next
			at = 1
		}
		if o.pair != "" {
			_, value, _ = strings.Cut(value, o.pair)
		}
		return value, at, value != ""
	}
	return "", 0, false
}

// takesCredential reports whether a word is a flag that speaks of a credential and is followed by its value.
func takesCredential(word string) bool {
	return strings.HasPrefix(word, "-") && hintedKey(word) && isIdentifier(word) && !isAttached(word) && !isSwitch.MatchString(word)
}

// isSwitch matches flags that speak of a credential and take no value.
var isSwitch = regexp.MustCompile(`^--?(no|skip|without|ask|prompt)-`)

func isOption(word string) bool { return strings.HasPrefix(word, "-") || isOperator(word) }

func isOperator(word string) bool { return word != "" && strings.Trim(word, "|&;<>") == "" }

const (
	// "a \" b" or 'a b'.
	inQuotes = `"(?:[^"\\]|\\.)*"|'[^']*'`
	// $(cat a), {{ .a }} or <your name>, which have spaces and are one word all the same.
	inBrackets = `\$\([^)]*\)|\{\{.*?\}\}|<[A-Za-z][\w -]*>`
)

// shellWord matches a word, or an operator such as &&.
var shellWord = regexp.MustCompile(`(?:` + inQuotes + `|` + inBrackets + `|[^\s;|&])+|[;|&]+`)

// shellWords splits a line about as a shell would. The words of a quoted command count as words of the line,
// and those of each $(command) follow at its end.
func shellWords(line string) []string {
	if !strings.Contains(" "+line, " -") && programIn(strings.Fields(line[:min(len(line), longestValue)])) == "" {
		return nil
	}
	var words, substituted []string
	for _, word := range shellWord.FindAllString(line, -1) {
		inner, rest, quoted := unquote(word)
		if quoted && rest == "" && len(words) > 0 && words[len(words)-1] == "-c" {
			words = append(words, shellWords(inner)...)
			continue
		}
		words = append(words, quotes.Replace(word))
		_, command, runs := strings.Cut(word, "$(")
		if runs && len(command) < longestValue {
			command, _, _ = strings.Cut(strings.ReplaceAll(command, "$(", "$"), ")")
			substituted = append(append(substituted, ";"), shellWords(command)...)
		}
	}
	return append(words, substituted...)
}

var quotes = strings.NewReplacer(`"`, "", `'`, "")
