// Package sealed keeps records in a folder. A secret both names and encrypts each record, so the folder tells nothing but
// sizes to whoever lacks the secret, and a record that is damaged or misplaced is merely absent.
package sealed

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/s2"

	"secret-audit/internal/util/atomicfile"
)

// Secret opens one record.
type Secret [sha256.Size]byte

// With is a further secret, which only someone who has both s and the text can work out.
func (s Secret) With(text []byte) Secret {
	mac := hmac.New(sha256.New, s[:])
	mac.Write(text)
	return Secret(mac.Sum(nil))
}

// Name is a file's name that does not give the secret away.
func (s Secret) Name() string {
	name := s.With([]byte("name"))
	return hex.EncodeToString(name[:])
}

func (s Secret) cipher() cipher.AEAD {
	key := s.With([]byte("key"))
	block, _ := aes.NewCipher(key[:])                // Only a key of another size fails.
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // Only a block that is not AES fails.
	return sealer
}

// Folder is the path of a folder that exists.
type Folder string

// Get is false where the folder has no whole record for the secret.
func (f Folder) Get(secret Secret) (record []byte, found bool) {
	encrypted, err := os.ReadFile(filepath.Join(string(f), secret.Name()))
	if err != nil {
		return nil, false
	}
	packed, err := secret.cipher().Open(nil, nil, encrypted, nil)
	if err != nil {
		return nil, false
	}
	record, err = s2.Decode(nil, packed)
	return record, err == nil
}

// Put writes a record whole or not at all, since runs may share the folder.
func (f Folder) Put(ctx context.Context, secret Secret, record []byte) error {
	staged, err := atomicfile.Stage(ctx, filepath.Join(string(f), secret.Name()), 0o600, func(w io.Writer) error {
		_, err := w.Write(secret.cipher().Seal(nil, nil, s2.Encode(nil, record), nil)) //nolint:gosec // This cipher draws its own nonce.
		return err
	})
	if err != nil {
		return err
	}
	return staged.Commit()
}
