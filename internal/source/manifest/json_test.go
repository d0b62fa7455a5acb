package manifest_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// readLines gives each object's line and text, and then what is wrong.
func readLines(t *rapid.T, in io.Reader) (objects, faults []string) {
	t.Helper()
	reader := manifest.Reader{File: "f", Object: func(o source.Object) {
		objects = append(objects, fmt.Sprint(o.Origin.Locate(nil, 0).Line, string(o.JSON)))
	}}
	for _, fault := range reader.Read(t.Context(), in) {
		faults = append(faults, fault.Error())
	}
	return objects, faults
}

// The items are long enough to lie across the edges of what is read at once.
func TestAListIsReadWholeOrIsAFault(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := `{"apiVersion": "v1", "items": [`
		var want []string
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 3000), 1, 12).Draw(t, "sizes") {
			if i > 0 {
				text += ","
			}
			text += strings.Repeat("\n", size%3)
			item := fmt.Sprintf("{\"apiVersion\": \"v1\",\n\"kind\": \"ConfigMap\", \"n\": %d, \"data\": {\"a\": %q}}", size, strings.Repeat("é\n", size))
			want = append(want, fmt.Sprint(1+strings.Count(text, "\n"), item))
			text += item
		}
		text += `], "kind": "List"}`
		got, faults := readLines(t, iotest.HalfReader(strings.NewReader(text)))
		if !slices.Equal(got, want) || faults != nil {
			t.Fatalf("%d of %d objects, and %v", len(got), len(want), faults)
		}

		part := text[:rapid.IntRange(2, len(text)-1).Draw(t, "cut")]
		_, faults = readLines(t, strings.NewReader(part))
		if want := fmt.Sprintf("f:%d: not valid JSON: it ends too soon", 1+strings.Count(part, "\n")); !slices.Equal(faults, []string{want}) {
			t.Fatalf("a list that is cut gives %v, want %s", faults, want)
		}
		for _, read := range []string{part, text} {
			_, faults = readLines(t, io.MultiReader(strings.NewReader(read), iotest.ErrReader(errors.New("the disk failed"))))
			if len(faults) != 1 || !strings.HasSuffix(faults[0], "the disk failed") {
				t.Fatalf("a failed read gives %v", faults)
			}
		}
	})
}

func TestAnObjectPastALimitIsRefusedByThatLimit(t *testing.T) {
	for want, value := range map[string]string{
		"f:2: an object is larger than the limit of 8 MiB":               `"` + strings.Repeat("a", 9<<20) + `"`,
		"f:2: an object is nested deeper than the limit of 10000 levels": strings.Repeat("[", 20_000),
	} {
		object := `{"apiVersion": "v1", "kind": "ConfigMap", "x": ` + value + "}"
		for _, text := range []string{"\n" + object, `{"kind": "List", "items": [` + "\n" + object + "]}"} {
			faults := (&manifest.Reader{File: "f"}).Read(t.Context(), strings.NewReader(text))
			if len(faults) != 1 || faults[0].Error() != want {
				t.Errorf("got %v, want %s", faults, want)
			}
		}
	}
}
