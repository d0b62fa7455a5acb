package text

import (
	"slices"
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

// finish makes the values fit to hand on. It drops those that are a piece of another, as "my-key=1" is of the
// password in mysql://app:my-key=1@db, and withholds each key and item that is not plainly a name.
func (s *scanner) finish() []Value {
	if len(s.found) == 0 {
		return nil
	}
	// A minified file is one line, and comparing all of its values with each other would take too long.
	const mostCompared = 64
	type line struct {
		leaf   string
		number int
	}
	lineOf := func(v Value) line {
		if v.Leaf == nil {
			return line{number: v.Line}
		}
		return line{strings.Join(v.Leaf.Steps, "\x00"), v.Line}
	}
	literals := map[line][]string{}
	isLiteral := map[string]bool{}
	for _, v := range s.found {
		if !v.Kind.Literal() {
			continue
		}
		isLiteral[v.Text] = true
		if strings.ContainsAny(v.Text, "=:") && len(literals[lineOf(v)]) < mostCompared {
			literals[lineOf(v)] = append(literals[lineOf(v)], v.Text)
		}
	}
	kept := slices.DeleteFunc(s.found, func(v Value) bool {
		key := v.key()
		return key != "" && v.Context == Assignment && slices.ContainsFunc(literals[lineOf(v)], func(whole string) bool {
			return whole != v.Text && (strings.Contains(whole, key+"=") || strings.Contains(whole, key+":"))
		})
	})
	safe := map[string]string{}
	for i := range kept {
		v := &kept[i]
		v.Text = strings.Clone(v.Text) // Values are remembered, and must not hold on to the whole text.
		for j, key := range v.Path {
			if safe[key] == "" {
				safe[key] = strings.Clone(Safe(key))
			}
			v.Path[j] = safe[key]
		}
		// The user's name is often the password too.
		v.Items = slices.DeleteFunc(slices.Clone(v.Items), func(item string) bool { return isLiteral[item] || !redact.IsName(item) })
		for j, item := range v.Items {
			v.Items[j] = strings.Clone(item)
		}
	}
	return kept
}
