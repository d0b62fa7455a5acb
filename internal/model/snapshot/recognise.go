package snapshot

import (
	"compress/gzip"
	"io"
	"strings"
)

// Extension ends the names of the snapshots that nightly and fleet keep.
const Extension = ".snapshot"

// IsOwn reports whether a file is a snapshot of any version, or what is left of one that was cut short.
func IsOwn(r io.Reader) bool {
	const opening = `{"format":"` + format + `"`
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(unpacked, int64(len(opening)))) // A cut file gives less, and an error.
	return strings.HasPrefix(opening, string(start))
}
