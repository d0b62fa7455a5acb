package laxjson

import "testing"

func TestReadAndWriteAgain(t *testing.T) {
	for text, want := range map[string]string{
		`{"b": 1, "a": 2}`:  `{"a":2,"b":1}`,
		`{"a": 1, "a": 2}`:  `{"a":2}`,
		"{\"a\": \"\xff\"}": "{\"a\":\"\ufffd\"}",
		`{"a": `:            "an error",
	} {
		var decoded any
		got := "an error"
		if err := Unmarshal([]byte(text), &decoded); err == nil {
			got = string(Marshal(decoded))
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
