package text

import (
	"slices"
	"strings"

	"secret-audit/internal/util/redact"
)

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
