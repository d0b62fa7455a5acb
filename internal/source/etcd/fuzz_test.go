package etcd

import (
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func FuzzRecord(f *testing.F) {
	key := protowire.AppendString(protowire.AppendTag(nil, 1, protowire.BytesType), "/registry/secrets/a/b")
	f.Add(make([]byte, 17), protowire.AppendString(protowire.AppendTag(key, 5, protowire.BytesType), "k8s:enc:"))
	f.Fuzz(func(t *testing.T, number, record []byte) {
		b := &backup{histories: map[string]*history{}}
		b.note(number, record)
		search(record, map[revision]bool{})
		for key, h := range b.histories {
			if kind, _ := b.prefixes.parse(key); kind == "" || h.Clear && h.Deleted {
				t.Fatalf("%q gave %+v", key, h)
			}
		}
	})
}
