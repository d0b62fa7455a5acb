package packedjson

import (
	"bufio"
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
)

type Common struct {
	Name   string `json:"name"`
	Hidden string `json:"own"`
}

type sample struct {
	Common  `json:",embed"`
	Own     string              `json:"own"`
	Small   uint8               `json:"small"`
	Signed  int32               `json:"signed"`
	On      *bool               `json:"on"`
	Parts   []*sample           `json:"parts"`
	Lists   map[string][]string `json:"lists"`
	Ignored string              `json:"-"`
}

func packed(tb testing.TB, value any) []byte {
	tb.Helper()
	var out bytes.Buffer
	if err := Write(&out, value); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

func read(data []byte, pointer any, limit int) error {
	value, err := Read(bufio.NewReader(bytes.NewReader(data)), limit)
	if err != nil {
		return err
	}
	return value.Unpack(pointer)
}

var texts = []string{
	`{"name":"db","own":"db","small":255,"signed":-7,"on":false,"parts":[null,{"name":"","parts":[]},{"on":true}]}`,
	`{"lists":{"a":["é\n\"","a"],"":[],"b,\"c":null},"-":"x","Ignored":"x"}`,
	`{"later":{"name":["new",1.5e3,18446744073709551615,{}]},"name":"new"}`,
	`{"small":256}`, `{"small":-1}`, `{"signed":2147483648}`, `{"signed":0.5}`, `{"name":1}`, `{"on":"true"}`, `{"parts":{}}`, `[]`, `null`,
}

func TestItReadsWhatTheTextGives(t *testing.T) {
	for _, text := range texts {
		for _, pair := range [][2]any{{new(sample), new(sample)}, {new(any), new(any)}} {
			want, got := pair[0], pair[1]
			refused := json.Unmarshal([]byte(text), want)
			err := read(packed(t, jsontext.Value(text)), got, math.MaxInt32)
			if diff := cmp.Diff(want, got); (err == nil) != (refused == nil) || err == nil && diff != "" {
				t.Errorf("%s as %T gave %v, and the text gave %v: %s", text, got, err, refused, diff)
			}
		}
	}
}

func TestWhatCannotBeMarshalledIsAnError(t *testing.T) {
	if err := Write(new(bytes.Buffer), []any{strings.Repeat("a", 1<<16), math.NaN()}); err == nil {
		t.Error("it was written")
	}
}

func TestACutValueIsRefused(t *testing.T) {
	whole := packed(t, jsontext.Value(texts[0]))
	for size := range whole {
		if err := read(whole[:size], new(sample), math.MaxInt32); !errors.Is(err, ErrDamaged) {
			t.Errorf("%d of %d bytes gave %v", size, len(whole), err)
		}
	}
}

func TestTheLimitIsOnWhatIsUnpacked(t *testing.T) {
	const limit, count = 100_000, 2000
	long := strings.Repeat("a", 1000)
	for name, part := range map[string]any{
		"empty objects": struct{}{},
		"one string":    map[string]string{"name": long},
		"one map key":   map[string]any{"lists": map[string]any{long: nil}},
	} {
		data := packed(t, map[string]any{"parts": slices.Repeat([]any{part}, count)})
		if err := read(data, new(sample), limit); len(data) > limit/4 || !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s, in %d bytes, gave %v", name, len(data), err)
		}
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	deep := jsontext.Value(`{"later":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}")
	if err := read(packed(t, deep), new(sample), math.MaxInt32); !errors.Is(err, ErrDamaged) {
		t.Errorf("it gave %v", err)
	}
}

// No checksum guards these bytes, so a changed one may give another value. It must not panic.
func TestAnyByteMayBeChanged(t *testing.T) {
	for _, text := range texts[:3] {
		whole := packed(t, jsontext.Value(text))
		for at := range whole {
			for _, bit := range []byte{1, 2, 4, 8, 16, 32, 64, 128} {
				changed := bytes.Clone(whole)
				changed[at] ^= bit
				_ = read(changed, new(sample), 1<<20)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range texts {
		f.Add(packed(f, jsontext.Value(text)))
	}
	f.Fuzz(func(_ *testing.T, data []byte) { _ = read(data, new(sample), 1<<20) })
}
