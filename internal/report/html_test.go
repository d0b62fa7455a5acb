package report

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"strings"
	"testing"
)

func TestThePagesDataIsWholeOnBothSidesOfTheSizeThatIsCompressed(t *testing.T) {
	const plainOpening = `<script id="data" type="application/json">`
	write := func(text string) string {
		var page strings.Builder
		if err := writeData(&page, &htmlData{Namespace: text}); err != nil {
			t.Fatal(err)
		}
		return page.String()
	}
	filling := strings.Repeat("a", mostPlainData+len(plainOpening)-len(write("")))

	plain, isPlain := strings.CutPrefix(write(filling), plainOpening)
	if !isPlain || len(plain) != mostPlainData {
		t.Fatalf("the largest plain data starts with %.50q and has %d bytes", plain, len(plain))
	}

	packed := strings.TrimPrefix(write(filling+"b"), `<script id="data" type="application/gzip">`)
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		t.Fatal(err)
	}
	got, err := io.ReadAll(unpacked)
	if err != nil || string(got) != strings.Replace(plain, filling, filling+"b", 1) {
		t.Errorf("one byte more unpacks to %d bytes: %v", len(got), err)
	}
}
