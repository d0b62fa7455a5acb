package sealed_test

import (
	"bytes"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"secret-audit/internal/util/sealed"
)

func TestARecordOpensOnlyWholeAndWithItsSecret(t *testing.T) {
	folder, record := sealed.Folder(t.TempDir()), []byte("a text that nobody else is to read")
	secret, other := sealed.Secret{}.With([]byte("one")), sealed.Secret{}.With([]byte("other"))
	if err := folder.Put(t.Context(), secret, record); err != nil {
		t.Fatal(err)
	}
	if got, found := folder.Get(secret); !found || !bytes.Equal(got, record) {
		t.Errorf("got %q", got)
	}
	file, _ := os.ReadFile(filepath.Join(string(folder), secret.Name()))
	if len(file) == 0 || bytes.Contains(file, []byte("nobody")) || strings.Contains(secret.Name(), hex.EncodeToString(secret[:8])) {
		t.Error("the file or its name gives something away")
	}
	opens := func(with sealed.Secret, content []byte) bool {
		if err := os.WriteFile(filepath.Join(string(folder), with.Name()), content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, found := folder.Get(with)
		return found
	}
	if opens(other, file) {
		t.Error("it opens under another name")
	}
	for i := range file {
		flipped := bytes.Clone(file)
		flipped[i] ^= 1
		if opens(secret, flipped) || opens(secret, file[:i]) {
			t.Fatalf("it opens with a fault at byte %d", i)
		}
	}
}
