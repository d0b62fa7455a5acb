package etcd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// The fields of etcd's record of a revision.
const (
	keyField      protowire.Number = 1
	revisionField protowire.Number = 3
	valueField    protowire.Number = 5
)

// backup is what has been read of a file.
type backup struct {
	prefixes  prefixes
	histories map[string]*history
	// unclaimed starts as all Secrets in clear, and ends as those that the tree does not lead to.
	unclaimed map[revision]bool
	// custom is set when the cluster has had a CustomResourceDefinition.
	custom bool
}

// Sink takes what a backup holds.
type Sink interface {
	source.Sink
	// Omitted records a kind that may name Secrets and was not read. "*" stands for every custom group or kind.
	Omitted(kinds.Type)
}

// history is what the file holds of one key.
type history struct {
	source.Stored
	// latest lies in the mapped file, and is valid only while that is open.
	latest []byte
}

// Read hands on the latest revision of each object, and says of each Secret how its revisions are stored.
// Reports call the file at path by the name file.
func Read(ctx context.Context, path, file string, sink Sink) (err error) {
	notSnapshot := fmt.Errorf("%s is not a whole etcd snapshot: make one with `etcdctl snapshot save`", file)
	raw, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%s: %s", file, source.Cause(err))
	}
	defer raw.Close()
	info, err := raw.Stat()
	if err != nil || info.Size() == 0 {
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
		if revisions == nil || tx.Size() > info.Size() {
			return notSnapshot
		}
		b := &backup{histories: map[string]*history{}}
		if err := b.read(ctx, raw, revisions); err != nil {
			return err
		}
		b.deliver(file, sink)
		return nil
	})
}

func (b *backup) read(ctx context.Context, raw io.ReaderAt, revisions *bbolt.Bucket) (err error) {
	b.unclaimed, err = clearSecrets(ctx, raw)
	if err != nil {
		return err
	}
	err = revisions.ForEach(func(_, record []byte) error {
		b.prefixes.learn(string(field(record, keyField)), field(record, valueField))
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	err = revisions.ForEach(func(revision, record []byte) error {
		b.note(revision, record)
		return ctx.Err()
	})
	for r := range b.unclaimed {
		kind, _ := b.prefixes.parse(r.key)
		if kind == kinds.Secret {
			h := b.historyOf(r.key)
			h.OldClear++
			h.Freed++
		}
	}
	return err
}

// historyOf starts a new key as deleted, since a key that only free pages hold has been deleted.
func (b *backup) historyOf(key string) *history {
	if b.histories[key] == nil {
		b.histories[key] = &history{Stored: source.Stored{Deleted: true}}
	}
	return b.histories[key]
}

// note takes one revision. They come oldest first, and a deletion's ends in "t".
func (b *backup) note(revision, record []byte) {
	const revisionSize = 17
	key := string(field(record, keyField))
	kind, _ := b.prefixes.parse(key)
	if kind == "" {
		b.custom = b.custom || strings.Contains(key, "/apiextensions.k8s.io/customresourcedefinitions/")
		return
	}
	if kind == kinds.Secret {
		inUse, _ := readHead(record)
		delete(b.unclaimed, inUse)
	}
	h := b.historyOf(key)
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

func (b *backup) deliver(file string, sink Sink) {
	unread := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(b.histories)) {
		h := b.histories[key]
		kind, meta := b.prefixes.parse(key)
		o := source.Object{APIVersion: "v1", Kind: kind, Origin: source.Origin{Via: source.Etcd, Locator: source.At{File: file}}}
		if kind == kinds.Secret {
			o.Origin.Stored = &h.Stored
		}
		decoded, gvk, err := scheme.Codecs.UniversalDeserializer().Decode(h.latest, nil, nil)
		if err == nil {
			o.APIVersion = gvk.GroupVersion().String()
			o.JSON, err = jsonv1.Marshal(decoded)
		}
		unread[kind] = unread[kind] || err != nil && !h.Deleted
		if err != nil && kind == kinds.Secret {
			o.Origin.ValuesWithheld = true
			o.JSON, err = jsonv1.Marshal(metav1.PartialObjectMetadata{ObjectMeta: meta})
		}
		if err == nil {
			sink.Object(o)
		}
	}
	b.reportUnread(file, unread, sink)
}

// reportUnread says of each kind that it is listed in full, or makes a gap of it.
func (b *backup) reportUnread(file string, unread map[string]bool, sink Sink) {
	gap := func(what string, t kinds.Type, why string, tolerated bool) {
		sink.Gap(api.Gap{
			What: what + " in " + file, Reason: api.Unlisted, Why: why, Hint: "audit the live cluster for these",
			Location: ident.Location{File: file}, Group: t.Group, Kind: t.Kind, Tolerated: tolerated,
		})
	}
	if b.custom {
		all := kinds.Type{Group: ident.Any, Kind: ident.Any}
		sink.Omitted(all)
		gap("custom resources", all, "they are not read from a backup", true)
	}
	for _, kind := range slices.Sorted(maps.Values(kindIn)) {
		switch {
		case !unread[kind]:
			sink.Listed(kind, "")
		case kind == kinds.Secret:
			gap(kind+" objects", kinds.Type{Kind: kind}, "the encrypted ones are known by name only", true)
		default:
			isRecord := kinds.BuiltinRow(kind).Record
			if !isRecord {
				sink.Omitted(kinds.Type{Kind: kind})
			}
			gap(kind+" objects", kinds.Type{Kind: kind}, "they are encrypted", isRecord)
		}
	}
}
