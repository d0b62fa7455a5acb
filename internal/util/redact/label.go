package redact

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
)

// Labels gives labels without what may be a credential or a hash: such a value becomes Withheld, and such a key its
// Position. People select by labels such as a cost centre's number, so a label need not be a name to be kept.
// The map is not changed, and is itself the result where nothing is withheld.
func Labels(written map[string]string) map[string]string {
	withholds := false
	for key, value := range written {
		withholds = withholds || WithholdsLabelKey(key) || WithholdsLabelValue(key, value)
	}
	if !withholds {
		return written
	}
	shown := make(map[string]string, len(written))
	for i, key := range slices.Sorted(maps.Keys(written)) {
		shown[LabelKey(key, i)] = LabelValue(key, written[key])
	}
	return shown
}

// LabelKey is the key of a label or of a selector's requirement, or else the Position of its index.
func LabelKey(key string, index int) string {
	if WithholdsLabelKey(key) && !IsPosition(key) {
		return Position(index)
	}
	return key
}

// LabelValue is the value, or else Withheld.
func LabelValue(key, value string) string {
	if WithholdsLabelValue(key, value) {
		return Withheld
	}
	return value
}

// WithholdsLabelKey reports whether a key is not shown, or is the stand-in for such a key.
func WithholdsLabelKey(key string) bool { return IsPosition(key) || looksGenerated(key) }

// WithholdsLabelValue reports whether a value is not shown, or is the stand-in for such a value.
// It depends on nothing but the pair, so a value that is shown never equals one that is withheld under the same key.
func WithholdsLabelValue(key, value string) bool {
	if value == "" {
		return false
	}
	key = strings.ToLower(key)
	endsKey := func(word string) bool { return strings.HasSuffix(key, word) }
	suspect := slices.ContainsFunc(credentialEndings, endsKey)
	switch {
	case suspect && harmlessValue.MatchString(value):
		return false
	case suspect && credentialKey.MatchString(key):
		return true
	case suspect, namesHash(key), hasHexRun(value):
		return !IsName(value)
	case len(value) == uuidLength && uuid.MatchString(value):
		return !identifierKey.MatchString(key)
	}
	return looksGenerated(value)
}

// WithholdsSelector reports whether text is a label selector with a key or a value that Labels would withhold.
func WithholdsSelector(text string) bool {
	selector, err := labels.Parse(text)
	if err != nil {
		return false
	}
	requirements, _ := selector.Requirements()
	return slices.ContainsFunc(requirements, func(r labels.Requirement) bool {
		withholdsValue := func(value string) bool { return WithholdsLabelValue(r.Key(), value) }
		return WithholdsLabelKey(r.Key()) || slices.ContainsFunc(r.ValuesUnsorted(), withholdsValue)
	})
}

const uuidLength = 36

// Under a key with one of these endings, only a name is shown.
var credentialEndings = []string{"password", "passwd", "passphrase", "pass", "pwd", "pw", "secret", "token", "credential", "credentials", "key"}

var (
	// Under these keys a plain word may be the credential. It is not under project-key or bypass.
	credentialKey = regexp.MustCompile(`(password|passwd|passphrase|pwd|secret|token|credentials?|(^|[^a-z]|db)(pass|pw)|` +
		`(api|access|secret|private|encryption|signing|master|licen[cs]e)[._-]?key)$`)
	// A switch, a small number or a variable, as in has-secret=true.
	harmlessValue = regexp.MustCompile(`(?i)^(true|false|yes|no|on|off|none|enabled?|disabled?|required|optional|auto|always|never|` +
		`default|active|allow|deny|include|exclude|ignored?|generated?|external|internal|vault|v?\d{1,3}|\$\{\w+\}|\$\(\w+\))$`)
	// Under these keys a UUID names something, such as a tenant. Elsewhere it may be an API key.
	identifierKey = regexp.MustCompile(`(id|tenant|owner|team|project|customer|org|organi[sz]ation)$`)
	variable      = regexp.MustCompile(`\$\{\w+\}|\$\(\w+\)`)
)

// namesHash reports whether a key in lower case says that its value is a hash, as pod-template-hash and config-sha256 do.
func namesHash(key string) bool {
	isInKey := func(word string) bool { return strings.Contains(key, word) }
	return slices.ContainsFunc([]string{"hash", "checksum", "digest", "md5"}, isInKey) ||
		strings.HasSuffix(strings.TrimRight(key, "0123456789"), "sha")
}

func hasHexRun(text string) bool {
	// Sixteen digits are the shortest that a hash of some data is cut to without its key saying so.
	const shortest = 16
	length := 0
	for i := 0; i < len(text) && length < shortest; i++ {
		length++
		if c := text[i]; !isDigit(c) && (c < 'a' || c > 'f') && (c < 'A' || c > 'F') {
			length = 0
		}
	}
	return length == shortest
}

// looksGenerated reports whether the key or value of a label is no name, and has the marks of a token or a password:
// random text, a symbol that no API server accepts in a label, or a digit inside a long word in mixed case.
func looksGenerated(text string) bool {
	if strings.Contains(text, "$") {
		text = variable.ReplaceAllString(text, "name")
	}
	hasSymbol := strings.ContainsFunc(text, func(r rune) bool { return r > 'z' || ClassOf(byte(r)) == 0 && !isLabelSeparator(r) }) //nolint:gosec // The rune is at most z.
	return (hasSymbol || IsRandom(text) || hasHexRun(text) || hasPasswordWord(text)) && !IsName(text)
}

func isLabelSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' || r == '/' }

// hasPasswordWord finds Zebra77horse and Tr4ctor-mango, and neither Standard_D4s_v3 nor eu-west-1a.
func hasPasswordWord(text string) bool {
	const shortest = 7
	if !hasDigit(text) || text == strings.ToLower(text) || text == strings.ToUpper(text) {
		return false
	}
	for word := range strings.FieldsFuncSeq(text, isLabelSeparator) {
		if len(word) >= shortest && hasDigit(strings.Trim(word, "0123456789")) && !IsName(word) {
			return true
		}
	}
	return false
}
