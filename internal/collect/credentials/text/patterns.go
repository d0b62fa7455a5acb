package text

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"

	"secret-audit/internal/util/redact"
)

// Base64 decodes standard base64, padded or not, across lines.
func Base64(text string) ([]byte, bool) {
	plain, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n "))
	return plain, err == nil
}

// IsPrivateKey reports whether data is a private key in DER.
func IsPrivateKey(data []byte) bool {
	_, pkcs8 := x509.ParsePKCS8PrivateKey(data)
	_, pkcs1 := x509.ParsePKCS1PrivateKey(data)
	_, ec := x509.ParseECPrivateKey(data)
	return pkcs8 == nil || pkcs1 == nil || ec == nil
}

var (
	// The body must follow: a header alone is documentation, and one with Proc-Type is encrypted.
	pemKey     = regexp.MustCompile(`-{3,5}BEGIN (?:(?:RSA|EC|DSA|OPENSSH|PGP) )?PRIVATE KEY(?: BLOCK)?-{3,5}(?:\s|\\+[nr]|["',+#]|(?:Version|Comment): .*)*[A-Za-z\d+/]{40,}`)
	encodedPEM = regexp.MustCompile(`LS0tLS1CRUdJTi[A-Za-z\d+/]{80,}`)
)

// privateKeys finds where private keys start in text, in PEM or in base64 of that.
func privateKeys(text string) [][]int {
	var spans [][]int
	if strings.Contains(text, "PRIVATE KEY") {
		spans = pemKey.FindAllStringIndex(text, -1)
	}
	if strings.Contains(text, "LS0tLS1CRUdJTi") {
		for _, span := range encodedPEM.FindAllStringIndex(text, -1) {
			plain, _ := Base64(text[span[0] : span[1]-(span[1]-span[0])%4])
			if pemKey.Match(plain) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// unwantedRules matches the ids of the library's rules that guess from a key's name, or find what is public.
var unwantedRules = shapeOf("",
	form{"generic-api-key", `^(generic|curl|kubernetes|hashicorp-tf-password|nuget-config|mongodb-connection)`},
	form{"private-key", `^(private-key|pkcs12|jwt-base64)`},
	form{"mapbox-api-token", `^(aws-access-token|mapbox|posthog-project|configcat|devcycle-(client|mobile)|new-relic-browser)`},
	form{"discord-client-id", `-(id|pub-key|pub-api-key|public-key|host|domain|name|username|address)(\.\d)?$`},
	form{"supabase-project-url", `(project|instance|rest|jfrog)-url`},
)

var detector = sync.OnceValue(func() *detect.Detector {
	rules, err := config.Default()
	if err != nil {
		panic("text: the embedded token patterns: " + err.Error())
	}
	for keyword, ids := range rules.KeywordToRules {
		rules.KeywordToRules[keyword] = slices.DeleteFunc(slices.Clone(ids), unwantedRules.fits)
	}
	rules.NoKeywordRules = nil
	d := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	d.IgnoreGitleaksAllow = true
	return d
})

// No provider's token is shorter.
const shortestToken = 20

// patterns finds what shows by its own form that it is a credential: private keys and providers' tokens.
// The values found so far must all be from this text.
func (s *scanner) patterns(at scanPosition, name, text string) {
	if len(text)+len(name) < shortestToken {
		return
	}
	value := func(line int, text string, kind Kind) Value {
		return Value{Path: at.path(), Items: at.items, Leaf: at.leaf(), Text: text, Kind: kind, Context: Pattern, Line: at.down(line).line}
	}
	known := map[int][]int{}
	hasKey := false
	for i, v := range s.found {
		known[v.Line] = append(known[v.Line], i)
		hasKey = hasKey || v.Kind == PrivateKey
	}
	line, counted := 0, 0
	for _, span := range privateKeys(text) {
		if span[0] < counted {
			line = 0
			counted = 0
		}
		line += strings.Count(text[counted:span[0]], "\n")
		counted = span[0]
		if !hasKey || len(known[at.down(line).line]) == 0 {
			// The first line of an OpenSSH key is the same in all of them.
			rest, _, _ := strings.Cut(text[span[1]:min(len(text), span[1]+longestValue)], "-----END")
			s.found = append(s.found, value(line, text[span[0]:span[1]+len(rest)], PrivateKey))
		}
	}
	line = 0
	for content := range strings.Lines(text) {
		if len(content) == len(text) {
			content = name + "=" + content
		}
		for _, window := range randomParts(content) {
			for _, hit := range detector().DetectString(window) {
				token := value(line, hit.Secret, Random)
				token.Provider = hit.RuleID
				s.provider(token, known[token.Line])
			}
		}
		line++
	}
}

// patternsIn is patterns for one text of many. The values from an index on that were found at its place are its own.
func (s *scanner) patternsIn(at scanPosition, text string, from int) {
	if len(text) < shortestToken {
		return
	}
	var own scanner
	var indexes []int
	steps := at.leaf()
	for i := from; i < len(s.found); i++ {
		v := s.found[i]
		if steps == nil && v.Line == at.line || steps != nil && slices.Equal(v.Leaf.Steps, steps.Steps) {
			own.found = append(own.found, v)
			indexes = append(indexes, i)
		}
	}
	own.patterns(at, at.key(), text)
	for i, index := range indexes {
		s.found[index] = own.found[i]
	}
	s.found = append(s.found, own.found[len(indexes):]...)
}

// provider records a token, on the value that holds it if there is one.
func (s *scanner) provider(token Value, sameLine []int) {
	if KindOf(token.Text) == Placeholder || strings.HasPrefix(token.Text, "pk_") {
		return
	}
	const mostCompared = 256
	for _, i := range sameLine[:min(len(sameLine), mostCompared)] {
		v := &s.found[i]
		if strings.Contains(v.Text, token.Text) || v.Kind == Random && strings.Contains(token.Text, v.Text) {
			v.Provider = token.Provider
			v.Kind = Random
			return
		}
	}
	last := len(s.found) - 1
	if last < 0 || s.found[last].Text != token.Text {
		s.found = append(s.found, token)
	}
}

var endsWord = [256]bool{' ': true, '\t': true, '\n': true, '"': true, '\'': true, ',': true, '<': true, '>': true}

// randomParts cuts from a line the stretches around its random words, which is where a token can be.
func randomParts(line string) []string {
	const lead = 80
	var parts []string
	from, to := 0, 0
	for start := 0; start < len(line); {
		length := 0
		for start+length < len(line) && !endsWord[line[start+length]] {
			length++
		}
		word := line[start : start+length]
		if length >= shortestToken && redact.IsRandom(word) && !strings.Contains(word, "sha256:") {
			if start-lead > to {
				if to > 0 {
					parts = append(parts, line[from:to])
				}
				from = start - lead
			}
			to = min(len(line), start+length+1)
		}
		start += length + 1
	}
	if to > 0 {
		parts = append(parts, line[from:to])
	}
	return parts
}
