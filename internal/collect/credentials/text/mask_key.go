package text

import (
	"strings"

	"secret-audit/internal/util/redact"
)

// ruleWords are the words that rules go by, and the only ones that are kept of a masked key.
var ruleWords = set(`password passwd pass pwd pw passphrase secret token key apikey credential credentials auth authorization
	api access private public signing encryption client master license ssh cache existing`)

// maskKey gives the stand-in of a key that is not shown. It keeps the ruleWords at the key's end, so that a password
// under X42C_API_TOKEN is still found: "… api token".
func maskKey(key string) string {
	const mostKept = 3
	words := Split(key)
	first := len(words)
	for first > 0 && len(words)-first < mostKept && ruleWords.Has(words[first-1]) {
		first--
	}
	kept := words[first:]
	// PG42XPASSWORD has no word of its own for it.
	if len(kept) == 0 && strings.HasSuffix(strings.ToLower(key), "password") {
		kept = []string{"password"}
	}
	return strings.Join(append([]string{redact.Withheld}, kept...), " ")
}

// IsMasked reports whether a key of a Value's Path is a stand-in.
func IsMasked(key string) bool { return strings.HasPrefix(key, redact.Withheld) }

// Safe is a key as a Value's Path has it: itself if it is plainly a name, and else its stand-in.
func Safe(key string) string {
	if IsMasked(key) || redact.IsName(key) {
		return key
	}
	return maskKey(key)
}

// wordsWithP start the flags of one dash that are names, as -password and -proxy-token are.
var wordsWithP = set("p pass password passwd passphrase passin passout pw pwd proxy private postgres pg provider project push plugin pool")

// isAttached reports whether a word is -p with its value, as in mysql -pmy-secret-pw, whatever the program is called.
func isAttached(word string) bool {
	return len(word) > len("-p") && strings.EqualFold(word[:2], "-p") && !wordsWithP.Has(Split(word)[0])
}
