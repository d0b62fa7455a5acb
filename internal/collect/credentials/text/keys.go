package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/util/redact"
)

// hints are the parts of a key that make its value worth a rule's look.
var hints = []string{
	"pass", "pw", "secret", "token", "key", "auth", "cred", "cookie", "psk", "bearer", "jwt", "encrypt", "psw", "salt", "community",
	"senha", "contrasena", "kennwort", "wachtwoord",
}

// Any other syntax that holds a credential has one of these signs, or an @.
var signs = []string{
	"identified", " -p", " -u", " -a", " -w", `"-`, "- -", "sig=", "user", "mc ", "basic ",
	"6379,", "snmp", "openssl", "unseal", "vault login", "hook/", "hooks/",
}

// These stand in nearly every workload, and introduce no credential.
var harmless = strings.NewReplacer(
	"secretkeyref", "", "configmapkeyref", "", "secretref", "", "secretname", "", "imagepullsecrets", "",
	"serviceaccounttoken", "", `"key":"`, "", `"secret":{`, "", "topologykey", "", "runasuser", "", "@sha256", "", "authorization.k8s.io", "",
)

var (
	hintWords     = searchFor(hints...)
	hintsAndInfo  = searchFor(append([]string{"info"}, hints...)...)
	hintsAndSigns = searchFor(slices.Concat(hints, signs)...)
)

// mayHoldCredential is the quick test that spares most text from being parsed.
func mayHoldCredential(text string) bool {
	if hasPrefixFold(text, `{"apiVersion"`) {
		text = harmless.Replace(strings.ToLower(text))
	}
	return hintsAndSigns.in(text) || strings.Contains(text, "@")
}

// WorthSearching is false for JSON in which Tree would find nothing. It takes far less time than parsing.
func WorthSearching(json string) bool {
	return mayHoldCredential(json) || len(randomParts(json)) > 0
}

func hintedKey(key string) bool {
	return hintWords.in(key) || strings.HasPrefix(key, "user_") || hasSuffixFold(key, "info") && strings.Contains(strings.ToLower(key), "user")
}

// mayHint reports whether text may have a key in it that hintedKey takes.
func mayHint(text string) bool { return hintsAndInfo.in(text) }

// isIdentifier reports whether text has the form of a key, and not that of a sentence or an expression.
func isIdentifier(key string) bool {
	const longest, mostSpaces = 120, 2
	for i := range len(key) {
		anywhere := redact.ClassOf(key[i]) != 0 || strings.IndexByte("_.$-", key[i]) >= 0
		if !anywhere && (i == 0 || strings.IndexByte("/:[] ", key[i]) < 0) {
			return false
		}
	}
	return key != "" && len(key) <= longest && strings.Count(key, " ") <= mostSpaces
}

var credentialEndings = []string{"password", "passwd", "pass", "pwd", "pw", "passphrase", "secret", "token", "key"}

// NamesCredential reports whether a key ends in a word for a credential, as DB_PASSWORD does and AUTH_URL does not.
func NamesCredential(key string) bool { return hasSuffixFold(key, credentialEndings...) }

func namesPassword(key string) bool {
	return hasSuffixFold(key, "password", "passwd", "_pass", "-pass", "_pwd") || strings.EqualFold(key, "pass")
}

// isDescription reports whether a key holds words for people, in which a credential is an example.
func isDescription(key string) bool {
	return strings.HasSuffix(key, "description") || strings.HasSuffix(key, "Description") ||
		strings.HasSuffix(key, "displayName") || strings.HasSuffix(key, "summary")
}

// Split cuts a key into its words, in lower case: "dbPassword", "DB_PASSWORD" and "db.password" all give db and password.
func Split(key string) []string {
	var words []string
	start, before := -1, rune(0)
	for i, here := range key + " " {
		inWord := unicode.IsLetter(here) || unicode.IsDigit(here)
		if start >= 0 && (!inWord || startsWord(before, here, key[i+utf8.RuneLen(here):])) {
			words = append(words, strings.ToLower(key[start:i]))
			start = -1
		}
		if inWord && start < 0 {
			start = i
		}
		before = here
	}
	return words
}

func startsWord(before, here rune, rest string) bool {
	if unicode.IsDigit(before) != unicode.IsDigit(here) {
		return true
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return unicode.IsUpper(here) && (unicode.IsLower(before) || unicode.IsLower(next))
}

func set(words string) sets.Set[string] { return sets.New(strings.Fields(words)...) }
