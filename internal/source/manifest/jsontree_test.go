package manifest_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

func drawJSON(t *rapid.T, depth int) any {
	text := rapid.StringOf(rapid.SampledFrom([]rune("a:,\"\\\n{é")))
	switch sort := rapid.IntRange(0, 5).Draw(t, "sort"); {
	case sort < 2 && depth < 4:
		return rapid.MapOfN(text, rapid.Custom(func(t *rapid.T) any { return drawJSON(t, depth+1) }), 0, 6).Draw(t, "mapping")
	case sort == 2 && depth < 4:
		return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) any { return drawJSON(t, depth+1) }), 0, 6).Draw(t, "list")
	case sort == 3:
		return rapid.SampledFrom([]any{nil, true, 7, -1.5}).Draw(t, "scalar")
	}
	return text.Draw(t, "text")
}

func outline(n *yaml.Node) []string {
	lines := []string{fmt.Sprintf("%d %s %q, %d children", n.Line, n.ShortTag(), n.Value, len(n.Content))}
	for _, child := range n.Content {
		lines = append(lines, outline(child)...)
	}
	return lines
}

func TestAParserThatIsUsedAgainAgreesWithYAML(t *testing.T) {
	var parser manifest.JSONParser
	rapid.Check(t, func(t *rapid.T) {
		text, err := json.Marshal(drawJSON(t, 0), jsontext.WithIndent(" "), json.Deterministic(true))
		var want yaml.Node
		if err != nil || yaml.Unmarshal(text, &want) != nil {
			t.Fatalf("%s cannot be compared: %v", text, err)
		}
		if _, ok := parser.Parse("["+string(text), 1); ok {
			t.Fatal("a text that is cut short is taken")
		}
		got, ok := parser.Parse(strings.ReplaceAll(string(text), "\n", "\r\n"), 1)
		if !ok {
			t.Fatalf("%s is refused", text)
		}
		if diff := cmp.Diff(outline(want.Content[0]), outline(got)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func BenchmarkJSONParser(b *testing.B) {
	text := "[" + strings.Repeat(`{"id": 1, "title": "Logins", "targets": [{"refId": "A"}]},`, 1000) + "{}]"
	b.Run("again", func(b *testing.B) {
		var parser manifest.JSONParser
		for b.Loop() {
			parser.Parse(text, 1)
		}
	})
	b.Run("anew", func(b *testing.B) {
		for b.Loop() {
			new(manifest.JSONParser).Parse(text, 1)
		}
	})
}

// Under the race detector, this fails if the items parse their List without a lock.
func TestTheItemsOfANestedListAreLocatedAtOnce(t *testing.T) {
	const item = "\n" + `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}`
	var objects []source.Object
	reader := manifest.Reader{Object: func(o source.Object) { objects = append(objects, o) }}
	faults := reader.Read(t.Context(), strings.NewReader(`[{"apiVersion": "v1", "kind": "List", "items": [`+item+","+item+"]}]"))
	if len(faults) > 0 || len(objects) != 2 {
		t.Fatalf("got %d objects and the faults %v", len(objects), faults)
	}
	var locating sync.WaitGroup
	for i, o := range objects {
		locating.Go(func() {
			if line := o.Origin.Locate(nil, 0).Line; line != i+2 {
				t.Errorf("item %d is on line %d", i, line)
			}
		})
	}
	locating.Wait()
}
