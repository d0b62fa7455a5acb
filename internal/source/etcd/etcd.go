// Package etcd reads a cluster from a backup of its etcd, which it opens read-only.
package etcd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"secret-audit/internal/ident"
	"secret-audit/internal/kinds"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// kindIn maps the folder of a key to the kind that the API server keeps in it.
var kindIn = func() map[string]string {
	folders := map[string]string{}
	for row := range kinds.Rows() {
		if row.Version != "" {
			folders[cmp.Or(row.EtcdFolder, row.Resource)] = row.Kind
		}
	}
	return folders
}()

// history is what the file holds of one key.
type history struct {
	source.Stored
	// latest lies in the mapped file, and is valid only while that is open.
	latest []byte
}

// Read hands on the latest revision of each object, and says of each Secret how its revisions are stored.
// Reports call the file at path by the name file.
func Read(ctx context.Context, path, file string, sink source.Sink) (err error) {
	notSnapshot := fmt.Errorf("%s is not a whole etcd snapshot: make one with `etcdctl snapshot save`", file)
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.Size() == 0 {
		return notSnapshot
	}
	// bbolt maps the file, and panics or faults on one that is cut or corrupt.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = notSnapshot
		}
	}()
	db, err := bbolt.Open(path, 0o400, &bbolt.Options{ReadOnly: true, Timeout: time.Second})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("%s is in use by etcd: read a copy made with `etcdctl snapshot save`", file)
	} else if err != nil {
		return notSnapshot
	}
	defer db.Close() //nolint:errcheck // It was only read.
	return db.View(func(tx *bbolt.Tx) error {
		revisions := tx.Bucket([]byte("key"))
		if info, err := os.Stat(path); err != nil || revisions == nil || tx.Size() > info.Size() {
			return notSnapshot
		}
		histories := map[string]*history{}
		if err := revisions.ForEach(func(revision, record []byte) error {
			note(histories, revision, record)
			return ctx.Err()
		}); err != nil {
			return err
		}
		deliver(file, histories, sink)
		return nil
	})
}

// note takes one revision. They come oldest first, and a deletion's ends in "t".
func note(histories map[string]*history, revision, record []byte) {
	const keyField, valueField, revisionSize = 1, 5, 17
	key := string(field(record, keyField))
	if kind, _ := parseKey(key); kind == "" {
		return
	}
	h := histories[key]
	if h == nil {
		h = &history{}
		histories[key] = h
	}
	if h.Clear {
		h.OldClear++
	}
	h.latest = field(record, valueField)
	h.Deleted = len(revision) > revisionSize
	h.Clear = !h.Deleted && !bytes.HasPrefix(h.latest, []byte("k8s:enc:"))
}

func field(message []byte, wanted protowire.Number) []byte {
	for len(message) > 0 {
		number, kind, n := protowire.ConsumeField(message)
		if n < 0 {
			return nil
		}
		if number == wanted && kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			return value
		}
		message = message[n:]
	}
	return nil
}

// parseKey reads /PREFIX/FOLDER/[NAMESPACE/]NAME.
func parseKey(key string) (kind string, meta metav1.ObjectMeta) {
	parts := strings.Split(strings.TrimPrefix(key, "/"), "/")
	switch len(parts) {
	case 3:
		return kindIn[parts[1]], metav1.ObjectMeta{Name: parts[2]}
	case 4:
		return kindIn[parts[1]], metav1.ObjectMeta{Namespace: parts[2], Name: parts[3]}
	}
	return "", meta
}

func deliver(file string, histories map[string]*history, sink source.Sink) {
	unread := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(histories)) {
		h := histories[key]
		kind, meta := parseKey(key)
		o := source.Object{APIVersion: "v1", Kind: kind, Origin: source.Origin{Via: source.Etcd, Locator: manifest.At{File: file}}}
		if kind == kinds.Secret {
			o.Origin.Stored = &h.Stored
		}
		decoded, gvk, err := scheme.Codecs.UniversalDeserializer().Decode(h.latest, nil, nil)
		if err == nil {
			o.APIVersion = gvk.GroupVersion().String()
			o.JSON, err = json.Marshal(decoded)
		}
		unread[kind] = unread[kind] || err != nil && !h.Deleted
		if err != nil && kind == kinds.Secret {
			o.Origin.ValuesWithheld = true
			o.JSON, err = json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: meta})
		}
		if err == nil {
			sink.Object(o)
		}
	}
	for _, kind := range slices.Sorted(maps.Values(kindIn)) {
		switch {
		case !unread[kind]:
			sink.Listed(kind, "")
		case kind == kinds.Secret:
			sink.Note("Encrypted Secrets in " + file + " are known by name only.")
		default:
			sink.Gap(source.Gap{
				What: kind + " objects in " + file, Why: "they are encrypted", Hint: "audit the live cluster for these",
				Location: ident.Location{File: file}, Kind: kind,
			})
		}
	}
}
