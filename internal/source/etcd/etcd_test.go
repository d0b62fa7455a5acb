package etcd

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func TestKeysUnderAnyPrefix(t *testing.T) {
	namespace := []byte("k8s\x00\n\x0f\n\x02v1\x12\tNamespace")
	var known prefixes
	known.learn("/registry/namespaces/kube-system", namespace)
	known.learn("/registry/example.com/namespaces/kube-system", []byte("{}"))
	known.learn("/registry/tenant/namespaces/kube-system", namespace)
	known.learn("/clusters/prod.example.com/namespaces/kube-system", []byte("k8s:enc:"))
	for key, want := range map[string]string{
		"/registry/secrets/a/b":                              "Secret a/b",
		"/registry/clusterroles/b":                           "ClusterRole /b",
		"/registry/tenant/secrets/a/b":                       "Secret a/b",
		"/clusters/prod.example.com/secrets/a/b":             "Secret a/b",
		"/other/secrets/a/b":                                 "Secret a/b",
		"/registry/example.com/secrets/a/b":                  "",
		"/registry/example.com/secrets/b":                    "",
		"/clusters/prod.example.com/example.com/secrets/a/b": "",
	} {
		kind, meta := known.parse(key)
		got := ""
		if kind != "" {
			got = kind + " " + meta.Namespace + "/" + meta.Name
		}
		if got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

func record(key string, number uint64, value string) []byte {
	out := protowire.AppendString(protowire.AppendTag(nil, keyField, protowire.BytesType), key)
	out = protowire.AppendVarint(protowire.AppendTag(out, revisionField, protowire.VarintType), number)
	return protowire.AppendString(protowire.AppendTag(out, valueField, protowire.BytesType), value)
}

func TestClearSecretsAreFoundAcrossChunks(t *testing.T) {
	const key = "/registry/secrets/a/b"
	inClear := record(key, 300, "k8s\x00value")
	for before := range len(inClear) {
		file := slices.Concat(make([]byte, chunkSize-before), inClear, record(key, 301, "k8s:enc:"), []byte("a path /secrets/a/c"))
		found, err := clearSecrets(t.Context(), bytes.NewReader(file))
		if err != nil || !maps.Equal(found, map[revision]bool{{key: key, number: 300}: true}) {
			t.Fatalf("%d bytes before the end of a chunk: found %v, %v", before, found, err)
		}
	}
}
