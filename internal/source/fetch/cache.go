package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

// cacheFolder keeps downloads. sha256/SUM holds each archive, and names/SUM the sum of the archive that a key last led to.
type cacheFolder string

func sumOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// A sum comes from a server, and becomes a part of a path.
var validSum = regexp.MustCompile(`^[0-9a-f]{64}$`)

// readFile is nil for a file that is absent, unreadable or too large. In a cache, all of those are misses.
func readFile(name string, limit int64) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, err := readAtMost(file, limit)
	if err != nil {
		return nil
	}
	return data
}

func readChecked(name, sum string) []byte {
	if packed := readFile(name, 2*largestPack); sumOf(packed) == sum {
		return packed
	}
	return nil
}

func (c cacheFolder) content(sum string) []byte {
	if c == "" || !validSum.MatchString(sum) {
		return nil
	}
	return readChecked(filepath.Join(string(c), "sha256", sum), sum)
}

func (c cacheFolder) named(key string) []byte {
	if c == "" {
		return nil
	}
	return c.content(string(readFile(filepath.Join(string(c), "names", sumOf([]byte(key))), 2*sha256.Size)))
}

func (c cacheFolder) keep(packed []byte, keys ...string) error {
	if c == "" {
		return nil
	}
	sum := sumOf(packed)
	var err error
	// A copy that is there already may be open, and Windows replaces no open file.
	if c.content(sum) == nil {
		err = c.write("sha256", sum, packed)
	}
	for _, key := range keys {
		if err == nil {
			err = c.write("names", sumOf([]byte(key)), []byte(sum))
		}
	}
	return err
}

// takeOver has a commit read from the cache's copy of its bytes, so that memory does not grow with the number of commits.
// The copy stays open for as long as the commit is in use. A commit that the cache lacks stays in memory.
func (c cacheFolder) takeOver(archive *Archive, packed []byte) {
	if c == "" || !archive.IsCommit() {
		return
	}
	if copied, err := os.Open(filepath.Join(string(c), "sha256", sumOf(packed))); err == nil {
		archive.pack.readFrom(copied, idHex)
	}
}

// write renames a file into place, since runs may share a cache. Charts may be private, so it is the user's alone.
func (c cacheFolder) write(sub, name string, data []byte) error {
	dir := filepath.Join(string(c), sub)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".part-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // It is gone once it is renamed.
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, name))
}
