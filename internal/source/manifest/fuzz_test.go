package manifest_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/collect/decode"
	"secret-audit/internal/collect/extract"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// FuzzRead takes a file through the reader, the decoder, the inventory and the search for credentials.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"apiVersion: v1\nkind: ConfigMap\nmetadata: &m {name: a}\ndata:\n  <<: *m\n  a: |\n    password: b\n  a: c\n--- # next\n...\n",
		`{"items":[{"metadata":{"name":"a"},"spec":{"containers":[{"args":["--password=b"],"env":[{"name":"A","value":"b"}]}]}}],"apiVersion":"v1","kind":"PodList"}{}`,
		`[{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a","annotations":{"b":"{\"data\":{\"a\":\"Yg==\"}}","c":"H4sIAAAAAAAA"}},"data":{"a":"Yg=="}}]`,
		"apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\nresources: [{resources: ['*.*'], providers: [{identity: {}}]}]",
		"# Source: a/b.yaml\nkind: List\napiVersion: v1\nitems:\n- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{verbs: [get]}]}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		builder := extract.NewBuilder()
		reader := manifest.Reader{File: "file", Object: func(o source.Object) {
			if !jsontext.Value(o.JSON).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
				t.Fatalf("an object is not JSON: %q", o.JSON)
			}
			if decoded, err := decode.Decode(o, "default"); err == nil {
				builder.Add(decoded)
				new(credentials.Inspector).Inspect(decoded)
			}
		}}
		for _, err := range reader.Read(t.Context(), strings.NewReader(text)) {
			if err.Location.File == "" || err.Why == "" {
				t.Fatalf("the error %q lacks its file or its reason", err)
			}
		}
		builder.Finish()
	})
}
