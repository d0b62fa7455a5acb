// Package golden keeps generated files current. `make update` rewrites them.
package golden

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Updating reports whether tests rewrite their expected files.
func Updating() bool { return os.Getenv("UPDATE") != "" }

// Check fails the test unless the file holds got.
func Check(t *testing.T, file string, got []byte) {
	t.Helper()
	if Updating() {
		if err := os.WriteFile(file, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("%s is out of date: run `make update`\n%.3000s", file, diff)
	}
}
