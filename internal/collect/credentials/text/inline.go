package text

import (
	"regexp"
	"strings"

	"secret-audit/internal/util/redact"
)

var authorization = regexp.MustCompile(`^(?i:Bearer|Basic|Token|ApiKey|Api-Key|Splunk|Bot|SSWS|GenieKey)\s+(\S{8,})$`)

// Some settings take a user and a password in one value: NEO4J_AUTH, a proxy's BASIC_AUTH, Kafka's basic.auth.user.info.
var (
	authKey         = regexp.MustCompile(`(?i)((neo4j|basic|http|proxy|sst)[_.-]?auth|user[_.-]?info|userpass)$`)
	userAndPassword = regexp.MustCompile(`^[A-Za-z][\w.-]*[:/]([^\s/:$]{4,})$`)
)

// calls gives a key and its value as two arguments: define('DB_PASSWORD', '…').
var calls = regexp.MustCompile(`\b(?:define|set\w*|put|getenv|environ\.get|fetch|env)\(\s*["']([\w.-]+)["']\s*,\s*["']([^"']*)["']`)

// namedValues is a variable as an error message quotes it: {"name":"DB_PASSWORD","value":"…"}, or Go's {Name:"DB_PASSWORD", Value:"…"}.
var namedValues = regexp.MustCompile(`(?i)\bname\\?"?: ?\\?"([\w.-]+)\\?", ?\\?"?value\\?"?: ?\\?"([^"\\]*)`)

// sampleLogin is the URL of a manual, which has stand-ins for both the password and the host: user:password@hostname.
var sampleLogin = regexp.MustCompile(`^[^@]*:(password|pass)@(` + sampleHost + `)([:/][^@]*)?$`)

const sampleHost = `host|hostname|<[^>]*>|your[\w.-]*|[\w-]*endpoint|[\w.-]*(example\.com|mongodb\.net)`

// inline scans for credentials that stand anywhere in a line.
func (s *scanner) inline(at scanPosition, line string) {
	before, lower := len(s.found), strings.ToLower(line)
	for _, idiom := range idioms {
		if !strings.Contains(lower, idiom.need) || idiom.need == "://" && !strings.Contains(line, "@") {
			continue
		}
		for _, m := range idiom.pattern.FindAllStringSubmatch(line, -1) {
			if idiom.context == URL && sampleLogin.MatchString(line) {
				continue
			}
			here := at
			if idiom.label != "" {
				here = at.under(idiom.label)
			}
			s.add(here, idiom.context, m[1])
		}
	}
	if strings.Contains(line, "(") && hintedKey(lower) {
		s.keysAndValues(at, calls, line)
	}
	if strings.Contains(lower, "value") && hintedKey(lower) {
		s.keysAndValues(at, namedValues, line)
	}
	s.pairs(at, line)
	if strings.Contains(line, " ") {
		s.options("", shellWords(line), func(int) scanPosition { return at })
	}
	s.dropRepeats(before)
}

// keysAndValues scans with a pattern whose two groups are a key and its value.
func (s *scanner) keysAndValues(at scanPosition, pattern *regexp.Regexp, line string) {
	for _, m := range pattern.FindAllStringSubmatch(line, -1) {
		if hintedKey(m[1]) {
			s.add(at.under(m[1]), Assignment, m[2])
		}
	}
}

// dropRepeats keeps the first of the values that several syntaxes found in one line.
func (s *scanner) dropRepeats(from int) {
	type repeatKey struct{ text, key string }
	kept, seen := s.found[:from], map[repeatKey]bool{}
	for _, v := range s.found[from:] {
		own := repeatKey{v.Text, v.key()}
		if !seen[own] && !seen[repeatKey{text: v.Text}] {
			kept = append(kept, v)
		}
		seen[own] = true
		if v.Context != Assignment {
			seen[repeatKey{text: v.Text}] = true
		}
	}
	s.found = kept
}

// pairs finds key=value and "key": "value" in the middle of a line.
func (s *scanner) pairs(at scanPosition, line string) {
	for i := 1; i < len(line)-1; i++ {
		if line[i] != '=' && line[i] != ':' {
			continue
		}
		key, start := keyBefore(line[:i])
		if !hintedKey(key) || !isPair(line, start, i) {
			continue
		}
		raw := line[i+1 : min(len(line), i+1+4*longestValue)]
		after := strings.TrimLeft(strings.TrimPrefix(raw, ">"), " ")
		value, _, quoted := unquote(after)
		opened := start > 0 && strings.ContainsRune(`"'`, rune(line[start-1])) && !strings.ContainsAny(line[start:i], `"'`)
		switch {
		case quoted && opened && line[start-1] == after[0]: // The quote ends a string, as in "password=" + x.
			continue
		case quoted:
		case line[i] == ':' && !isHeader(key) && (opened || !endsAny(strings.TrimRight(line[:start], ` "'`), "{,")):
			continue
		case line[i] == '=' && after != raw && line[i-1] != ' ':
			continue
		default:
			value = bareValue(after, line[:start])
		}
		// Where a key has quotes, as in {"password": password} and db['password'] = password, a string has them too.
		quotedKey := line[i] == ':' && endsAny(line[:i], `"'`) || quotedIndex.MatchString(line[max(0, i-len(`'] `)):i])
		isVariable := at.isVariable(key, value) || quotedKey && bareName.MatchString(value)
		if quoted || endsAny(line[:start], "?&;") || !isVariable {
			s.addAssigned(at.under(key), Assignment, value)
		}
		i += len(value)
	}
}

// isPair reports whether the = or : at an index of a line gives a value to the key at start.
func isPair(line string, start, index int) bool {
	before, after := line[max(0, start-longestValue):start], line[index:]
	switch {
	case strings.HasPrefix(after, "=="), strings.HasSuffix(before, "${"), strings.HasSuffix(before, "://"):
		return false
	case line[index-1] == ' ' && strings.HasPrefix(after, ":'"): // psql writes a variable as :'name'.
		return false
	}
	return !strings.Contains(before, "://") || !userInfoStart.MatchString(before) || !userInfoEnd.MatchString(after)
}

// These stand on the two sides of any place in the user and password of a URL.
var (
	userInfoStart = regexp.MustCompile(`://[^\s/@;?]*$`)
	userInfoEnd   = regexp.MustCompile(`^[^\s/]*@`)
)

func endsAny(text, chars string) bool {
	return text != "" && strings.IndexByte(chars, text[len(text)-1]) >= 0
}

func isHeader(key string) bool {
	key = strings.ToLower(key)
	return strings.HasPrefix(key, "x-") || key == "private-token" || strings.HasSuffix(key, "api-key") || key == "apikey"
}

func keyBefore(text string) (key string, start int) {
	end := len(text)
	for end > 0 && len(text)-end < 8 && strings.IndexByte(` "'\]`, text[end-1]) >= 0 {
		end--
	}
	const longestKey = 120
	for start = end; start > 0 && end-start < longestKey && (redact.ClassOf(text[start-1]) != 0 || strings.IndexByte("_.-", text[start-1]) >= 0); {
		start--
	}
	return text[start:end], start
}

var bracketed = regexp.MustCompile("^(\\$\\{[^}]*\\}+|\\$\\{.*|\\$\\([^)]*\\)|\\{\\{.*?\\}\\}|<[^>]*>|`[^`]*`)")

// bareValue reads a value without quotes. What stands before its key tells what ends it.
func bareValue(text, before string) string {
	whole := bracketed.FindString(text)
	if whole != "" {
		return whole
	}
	ends := " \t;\"'\\"
	before = strings.TrimRight(before, " ")
	switch {
	case endsAny(before, "?&"):
		ends += "&#"
	case endsAny(before, ",{("):
		ends += ",})"
	}
	end := strings.IndexAny(text, ends)
	if end >= 0 {
		text = text[:end]
	}
	next := morePairs.FindStringIndex(text)
	if next != nil {
		text = text[:next[0]]
	}
	return text
}
