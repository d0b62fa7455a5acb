package etcd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"

	"google.golang.org/protobuf/encoding/protowire"
)

// Compacting only takes old revisions out of the tree. Their bytes stay in free pages until those are used
// again or the file is defragmented, and a backup copies every page. No index leads to them, so the raw file is searched.

const (
	chunkSize = 4 << 20
	// A key with the longest names, and the numbers between it and its value, fit in this with room for a long prefix.
	longestHead = 1024
)

// revision is one write of a key.
type revision struct {
	key    string
	number uint64
}

// clearSecrets lists the revisions of Secrets that lie in clear anywhere in a file, in use or not.
func clearSecrets(ctx context.Context, file io.ReaderAt) (map[revision]bool, error) {
	found := map[revision]bool{}
	// Chunks overlap, so that the head of each record lies whole in one of them.
	chunk := make([]byte, chunkSize+longestHead)
	for offset := int64(0); ctx.Err() == nil; offset += chunkSize {
		n, err := file.ReadAt(chunk, offset)
		search(chunk[:n], found)
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// Such as /registry/secrets/prod/db. Only such a name is safe to show from a page that may hold anything.
var secretKey = regexp.MustCompile(`^[!-~]*/secrets/[a-z0-9-]+/[a-z0-9.-]+$`)

func search(data []byte, found map[revision]bool) {
	const folder = "/secrets/"
	for from := 0; ; {
		at := bytes.Index(data[from:], []byte(folder))
		if at < 0 {
			return
		}
		at += from
		from = at + 1
		// The record starts with the tag and the length of its key, somewhere before the prefix.
		for start := at - 2; start >= max(at-longestHead/2, 0); start-- {
			r, isClear := readHead(data[start:min(start+longestHead, len(data))])
			if isClear {
				found[r] = true
			}
		}
	}
}

// readHead reads a record as far as the start of its value, and reports whether that is a Secret in clear.
func readHead(record []byte) (r revision, isClear bool) {
	if protowire.EncodeTag(keyField, protowire.BytesType) != uint64(record[0]) {
		return r, false
	}
	key, n := protowire.ConsumeBytes(record[1:])
	if n < 0 || !secretKey.Match(key) {
		return r, false
	}
	r.key = string(key)
	for record = record[1+n:]; len(record) > 0; record = record[1+n:] {
		number, kind := protowire.DecodeTag(uint64(record[0]))
		var value uint64
		value, n = protowire.ConsumeVarint(record[1:])
		switch {
		case n < 0:
			return r, false
		case number == valueField && kind == protowire.BytesType:
			return r, bytes.HasPrefix(record[1+n:], []byte("k8s\x00")) || bytes.HasPrefix(record[1+n:], []byte("{"))
		case kind != protowire.VarintType:
			return r, false
		case number == revisionField:
			r.number = value
		}
	}
	return r, false
}
