package tree

import (
	"strings"
	"testing"

	"secret-audit/internal/source/manifest"
)

func TestAFileTooLargeToHoldKeepsItsSignsAndItsState(t *testing.T) {
	read := func(end string) brokenFile {
		return new(Reader).readBroken(file{text: []byte(strings.Repeat("a", largestHeld-3) + end)})
	}
	data, object, edited := read("x: [1, 2]"), read("apiVersion: v1\nkind: Role"), read("apiVersion: v1\nkind: Pod")
	if manifest.LooksLikeObject(data.text) || !manifest.LooksLikeObject(object.text) {
		t.Errorf("the signs are %q without an object, and %q with one", data.text, object.text)
	}
	if object.inputs[0].Digest == edited.inputs[0].Digest {
		t.Error("an edit at its end leaves the gap as it was")
	}
}
