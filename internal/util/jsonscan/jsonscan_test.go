package jsonscan_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"secret-audit/internal/util/jsonscan"
	"secret-audit/internal/util/laxjson"
)

var (
	pieces  = []string{"a", "longer than a word", "é", "\xff", "\xfe", `\n`, `\"`, `\\`, `\u0061`, `\ud83d\ude00`, `\ud83d`, "]", "{", "\x7f"}
	scalars = []string{"true", "false", "null", "0", "-0", "12", "-1.50", "1e3", "0.1E-2"}
	damage  = []string{"", "", `"`, `\`, `\u12`, "\n", "\x00", ",", ":", "{", "}", "[", "]", "0", "-", ".", "e", "t", "\xff"}
)

func drawValue(t *rapid.T, depth int) string {
	space := rapid.SampledFrom([]string{"", "", " ", "\r\n\t"})
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3), func(parts []string) string { return `"` + strings.Join(parts, "") + `"` })
	sort := rapid.IntRange(0, 3).Draw(t, "sort")
	if sort == 2 || depth == 4 {
		return text.Draw(t, "text")
	}
	if sort == 3 {
		return rapid.SampledFrom(scalars).Draw(t, "scalar")
	}
	parts := make([]string, rapid.IntRange(0, 4).Draw(t, "length"))
	for i := range parts {
		parts[i] = space.Draw(t, "space") + drawValue(t, depth+1) + space.Draw(t, "space")
		if sort == 0 {
			parts[i] = space.Draw(t, "space") + text.Draw(t, "name") + space.Draw(t, "space") + ":" + parts[i]
		}
	}
	return "{["[sort:sort+1] + strings.Join(parts, ",") + "}]"[sort:sort+1]
}

// walk lists the texts and scalars under a cursor.
func walk(c *jsonscan.Cursor) (tokens []string) {
	if c.Enter('{') || c.Enter('[') {
		for c.More() {
			tokens = append(tokens, walk(c)...)
		}
		return tokens
	}
	if c.Peek() == '"' {
		text, _ := c.Text(new([]byte))
		return []string{string(text)}
	}
	return []string{string(c.Value())}
}

// agree holds the checker and the cursor to jsontext, and gives what differs.
func agree(text []byte) error {
	var checker jsonscan.Checker
	end, err := checker.Check(text)
	cursor := jsonscan.NewCursor(text)
	tokens := walk(&cursor)

	general := jsontext.NewDecoder(bytes.NewBuffer(text), laxjson.Options)
	value, wantErr := general.ReadValue()
	wantCut := errors.Is(wantErr, io.ErrUnexpectedEOF) || errors.Is(wantErr, io.EOF)
	switch isCut := errors.Is(err, jsonscan.ErrCut); {
	case isCut && value.Kind() == '0':
		return nil
	case (err == nil) != (wantErr == nil) || isCut && !wantCut:
		return fmt.Errorf("the fault is %w, want %w", err, wantErr)
	case err != nil:
		return nil //nolint:nilerr // Both refuse the text, and so agree.
	case int64(end) != general.InputOffset():
		return fmt.Errorf("it ends at %d, want %d", end, general.InputOffset())
	case checker.Repeats == value.IsValid(jsontext.AllowInvalidUTF8(true)):
		return fmt.Errorf("a name is repeated: %t", checker.Repeats)
	}

	cursor = jsonscan.NewCursor(text)
	if got := cursor.Value(); !bytes.Equal(got, value) {
		return fmt.Errorf("the value is %q", got)
	}
	var want []string
	general = jsontext.NewDecoder(bytes.NewBuffer(value.Clone()), laxjson.Options)
	for token, err := general.ReadToken(); err == nil; token, err = general.ReadToken() {
		if !strings.ContainsRune("{}[]", rune(token.Kind())) {
			want = append(want, token.String())
		}
	}
	if !slices.Equal(tokens, want) {
		return fmt.Errorf("the tokens are %q, want %q", tokens, want)
	}
	return nil
}

func TestItAgreesWithTheGeneralDecoder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := "[" + drawValue(t, 0) + "]"
		texts := []string{whole}
		for i := range len(whole) {
			if _, err := new(jsonscan.Checker).Check([]byte(whole[:i])); !errors.Is(err, jsonscan.ErrCut) {
				t.Fatalf("%q is not taken for cut: %v", whole[:i], err)
			}
			texts = append(texts, whole[:i]+rapid.SampledFrom(damage).Draw(t, "damage")+whole[i+1:])
		}
		for _, text := range texts {
			if err := agree([]byte(text)); err != nil {
				t.Fatalf("%q: %v", text, err)
			}
		}
	})
}

func FuzzAgreement(f *testing.F) {
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, `"%d":1,`, i)
	}
	f.Add([]byte("{" + wide.String() + `"7":1}`))
	f.Add([]byte("{" + wide.String() + `"a":1}`))
	for _, depth := range []int{jsonscan.MaxDepth, jsonscan.MaxDepth + 1} {
		f.Add([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := agree(text); err != nil {
			t.Fatal(err)
		}
	})
}

func TestMembersAreThoseOfTheValueItself(t *testing.T) {
	var checker jsonscan.Checker
	_, err := checker.Check([]byte(`{"k\u0069nd": "Pod", "spec" : {"a": 1} } {"next": 1}`))
	if got := fmt.Sprintf("%s", checker.Members); err != nil || got != `[{kind "Pod"} {spec {"a": 1}}]` {
		t.Errorf("got %s and %v", got, err)
	}
}
