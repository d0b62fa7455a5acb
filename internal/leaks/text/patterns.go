package text

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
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
	pemKey     = regexp.MustCompile(`-----BEGIN (?:(?:RSA|EC|DSA|OPENSSH|PGP) )?PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]|["',+#]|(?:Version|Comment): .*)*[A-Za-z\d+/]{40,}`)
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
			if plain, _ := Base64(text[span[0] : span[1]-(span[1]-span[0])%4]); pemKey.Match(plain) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// These of the library's rules guess from a key's name, or find what is public.
var unwanted = regexp.MustCompile(`^(generic|curl|kubernetes|private-key|hashicorp-tf-password|nuget-config|mongodb-connection|pkcs12|jwt-base64|aws-access-token|` +
	`mapbox|posthog-project|configcat|devcycle-(client|mobile)|new-relic-browser)|-(id|pub-key|pub-api-key|public-key|host|domain|name|username|address)(\.\d)?$|(project|instance|rest|jfrog)-url`)

var detector = sync.OnceValue(func() *detect.Detector {
	rules, err := config.Default()
	if err != nil {
		panic("text: the embedded token patterns: " + err.Error())
	}
	for keyword, ids := range rules.KeywordToRules {
		var kept []string
		for _, id := range ids {
			if !unwanted.MatchString(id) {
				kept = append(kept, id)
			}
		}
		rules.KeywordToRules[keyword] = kept
	}
	rules.NoKeywordRules = nil
	d := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	d.IgnoreGitleaksAllow = true
	return d
})

// patterns finds what shows by its own form that it is a credential: private keys and providers' tokens.
func (s *scanner) patterns(name, text string) {
	var path []string
	if name != "" {
		path = []string{name}
	}
	known := map[int][]int{}
	for i, v := range s.found {
		known[v.Line] = append(known[v.Line], i)
	}
	hasKey := false
	for _, v := range s.found {
		hasKey = hasKey || v.Kind == PrivateKey
	}
	line, counted := 1, 0
	for _, span := range privateKeys(text) {
		if span[0] < counted {
			line = 1
			counted = 0
		}
		line = line + strings.Count(text[counted:span[0]], "\n")
		counted = span[0]
		if !hasKey || len(known[line]) == 0 {
			// The first line of an OpenSSH key is the same in all of them.
			rest, _, _ := strings.Cut(text[span[1]:min(len(text), span[1]+longestValue)], "-----END")
			s.found = append(s.found, Value{Path: path, Text: text[span[0] : span[1]+len(rest)], Kind: PrivateKey, Context: Pattern, Line: line})
		}
	}
	line = 0
	for content := range strings.Lines(text) {
		line++
		if len(content) == len(text) {
			content = name + "=" + content
		}
		for _, window := range randomParts(content) {
			for _, hit := range detector().DetectString(window) {
				s.provider(Value{Path: path, Text: hit.Secret, Kind: Random, Context: Pattern, Line: line, Provider: hit.RuleID}, known[line])
			}
		}
	}
}

// provider records a token, on the value that holds it if there is one.
func (s *scanner) provider(token Value, sameLine []int) {
	if KindOf(token.Text) == Placeholder || strings.HasPrefix(token.Text, "pk_") {
		return
	}
	const mostCompared = 256
	for _, i := range sameLine[:min(len(sameLine), mostCompared)] {
		if v := &s.found[i]; strings.Contains(v.Text, token.Text) || v.Kind == Random && strings.Contains(token.Text, v.Text) {
			v.Provider = token.Provider
			v.Kind = Random
			return
		}
	}
	if last := len(s.found) - 1; last < 0 || s.found[last].Text != token.Text {
		s.found = append(s.found, token)
	}
}

var endsWord = [256]bool{' ': true, '\t': true, '\n': true, '"': true, '\'': true, ',': true, '<': true, '>': true}

// randomParts cuts from a line the stretches around its random words, which is where a token can be.
func randomParts(line string) []string {
	const shortest, lead = 20, 80
	var parts []string
	from, to := 0, 0
	for start := 0; start < len(line); {
		length := 0
		for start+length < len(line) && !endsWord[line[start+length]] {
			length++
		}
		if word := line[start : start+length]; length >= shortest && IsRandom(word) && !strings.Contains(word, "sha256:") {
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
