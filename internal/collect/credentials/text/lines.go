package text

import (
	"path"
	"regexp"
	"strings"
)

const (
	// What may stand before an assignment: export A=b, const a = b, - a: b.
	declaration = `(?:(?:export|set|SET|ENV|const|var|let|local|readonly|def|-)\s+)?`
	// db.password, "password" or $config[password].
	assignedKey = `["']?([\w.$/:\[\]-]*?[\w\]])["']?`
	// =, :=, => or a colon.
	assignmentSign = `(\s*(?::=|=>|=)\s*|\s*:\s+|:)`
	// What may stand before a directive: proxy_set_header A b.
	setter = `(?:(?:set|SetEnv|env|ENV|Header|add_header|proxy_set_header|fastcgi_param|uwsgi_param|Set)\s+\$?)?`
	// "a b", 'a b' or a.
	oneWord = `("[^"]*"|'[^']*'|[^\s"']+?)`
)

// Whole lines of properties, dotenv, INI, TOML, HCL and space-separated formats.
var (
	// [database]
	section = regexp.MustCompile(`^\[+\s*([\w. "-]+?)\s*\]+$`)
	// storage "s3" {
	blockStart = regexp.MustCompile(`^"?([\w.-]+)"?[\w" .-]*[=:]?\s*\{$`)
	assignment = regexp.MustCompile(`^` + declaration + assignedKey + assignmentSign + `(.*)$`)
	// requirepass a; # why
	directive = regexp.MustCompile(`^` + setter + `([\w.-]+)\s+` + oneWord + `;?(?:\s+#.*)?$`)
	// The second pair of a=b;user id=c.
	morePairs = regexp.MustCompile(`[\s;&,]\s*[A-Za-z][\w. -]{2,}=[^=]`)
	// the old token: a
	remark = regexp.MustCompile(`^(?:[A-Za-z]+ ){1,3}(\w+: \S+)$`)
	// A comment after a value.
	trailer = regexp.MustCompile(`\s+(#|//|;\s).*$`)
)

// lines scans text a line at a time.
func (s *scanner) lines(at scanPosition, text string) {
	var blocks []scanPosition
	outer, number, program := at, -1, ""
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		here := outer
		if len(blocks) > 0 {
			here = blocks[len(blocks)-1]
		}
		here.line = at.down(number).line
		for _, mark := range []string{"#", "// ", ";", "-- "} {
			if strings.HasPrefix(line, mark) {
				here.commented, line = true, strings.TrimLeft(line, mark+" ")
			}
		}
		switch {
		case here.commented && !mayHoldCredential(line):
		case here.commented:
			s.line(here, line)
		case strings.HasPrefix(line, "[") && section.MatchString(line):
			outer = at.under(strings.ReplaceAll(section.FindStringSubmatch(line)[1], `"`, ""))
			blocks = nil
		case strings.HasSuffix(line, "{") && blockStart.MatchString(line):
			blocks = append(blocks, here.under(blockStart.FindStringSubmatch(line)[1]))
		case strings.HasPrefix(line, "}") && len(blocks) > 0:
			blocks = blocks[:len(blocks)-1]
		default:
			var continued bool
			line, continued = strings.CutSuffix(line, `\`)
			if mayHoldCredential(" " + line) {
				s.line(here, strings.TrimSpace(program+" "+line))
			}
			// A command's options may follow on further lines.
			if !continued {
				program = ""
			} else if program == "" {
				program = programIn(strings.Fields(line))
			}
		}
	}
}

func (s *scanner) line(at scanPosition, line string) {
	at.folded = true
	if at.commented {
		line = remark.ReplaceAllString(line, "$1")
	}
	if !s.assignment(at, line) && !s.directive(at, line) {
		s.inline(at, line)
	}
}

func (s *scanner) assignment(at scanPosition, line string) bool {
	if !strings.ContainsAny(line, "=:") {
		return false
	}
	m := assignment.FindStringSubmatch(line[:min(len(line), longestValue)])
	if m == nil || strings.HasPrefix(m[3], "//") || strings.HasPrefix(m[3], "=") {
		return false
	}
	key, separator := m[1][strings.LastIndexAny(m[1], ":")+1:], m[2]
	raw := line[min(len(line), longestValue)-len(m[3]):]
	value, rest, quoted := unquote(raw)
	switch {
	case quoted && strings.Trim(trailer.ReplaceAllString(rest, ""), " ,;") != "":
		return false
	case quoted:
	case separator == ":" && (at.depth > 1 || !strings.HasSuffix(at.file, ".properties")), morePairs.MatchString(raw), at.isVariable(key, raw):
		return false
	default:
		value = strings.TrimRight(trailer.ReplaceAllString(raw, ""), ",;")
		if separator == "=" && (strings.ToUpper(key) == key || key[0] == '-') && strings.Contains(value, " ") && !strings.ContainsAny(value, "{(<`") {
			return false // A shell ends the value at the space.
		}
		if separator == "=" && strings.HasPrefix(value, `"`) {
			return false // The quotes go on in a further line, or have others in them.
		}
	}
	if proseFiles.Has(path.Ext(at.file)) {
		at.commented = true
	}
	s.assign(at.under(key), Assignment, value)
	return true
}

func (s *scanner) directive(at scanPosition, line string) bool {
	if len(line) > longestValue || !mayHint(line) || codeFiles.Has(path.Ext(at.file)) {
		return false
	}
	m := directive.FindStringSubmatch(line)
	if m == nil || !hintedKey(m[1]) || strings.Contains(strings.TrimRight(m[2], "="), "=") && strings.HasPrefix(m[2], "-") {
		return false
	}
	// Two words on the only line of a value are more often a label than a file.
	if at.depth > 1 && at.line == 1 && !strings.Contains(at.file, ".") || proseFiles.Has(path.Ext(at.file)) {
		at.commented = true
	}
	value, _, quoted := unquote(m[2])
	if !quoted && at.isVariable(m[1], m[2]) {
		return false
	}
	if !quoted {
		value = m[2]
	}
	s.assign(at.under(m[1]), Directive, value)
	return true
}

// unquote reads the quoted string that text starts with.
func unquote(text string) (value, rest string, ok bool) {
	escaped := strings.HasPrefix(text, `\"`)
	if escaped {
		text = text[1:]
	}
	if text == "" || text[0] != '"' && text[0] != '\'' {
		return "", text, false
	}
	for i := 1; i < len(text); i++ {
		switch {
		case escaped && strings.HasPrefix(text[i:], `\"`):
			return text[1:i], text[i+2:], true
		case text[i] == '\\':
			i++
		case text[i] == text[0]:
			return text[1:i], text[i+1:], true
		}
	}
	return "", text, false
}
