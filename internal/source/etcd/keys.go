package etcd

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"secret-audit/internal/model/kinds"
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

// prefixes holds the --etcd-prefix of each API server that has written to the file, with a slash at its end.
//
// A key alone does not show where its prefix ends: /registry/example.com/secrets/a/b is a custom resource under
// /registry, or a Secret under /registry/example.com. But every server keeps the namespace kube-system right below its own.
type prefixes []string

// learn looks at one record. Of a prefix below another, only a Namespace's own encoding is proof enough.
func (p *prefixes) learn(key string, value []byte) {
	prefix, found := strings.CutSuffix(key, "/namespaces/kube-system")
	prefix += "/"
	if !found || slices.Contains(*p, prefix) {
		return
	}
	isNamespace := bytes.HasPrefix(value, []byte("k8s\x00\n\x0f\n\x02v1\x12\tNamespace"))
	if isNamespace || !slices.ContainsFunc(*p, func(outer string) bool { return strings.HasPrefix(prefix, outer) }) {
		*p = append(*p, prefix)
		slices.SortFunc(*p, func(a, b string) int { return len(b) - len(a) })
	}
}

// parse reads PREFIX/FOLDER/[NAMESPACE/]NAME. A key under no known prefix is taken to have one of a single part.
func (p prefixes) parse(key string) (kind string, meta metav1.ObjectMeta) {
	_, rest, _ := strings.Cut(strings.TrimPrefix(key, "/"), "/")
	longest := slices.IndexFunc(p, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	if longest >= 0 {
		rest = key[len(p[longest]):]
	}
	parts := strings.Split(rest, "/")
	switch len(parts) {
	case 2:
		return kindIn[parts[0]], metav1.ObjectMeta{Name: parts[1]}
	case 3:
		return kindIn[parts[0]], metav1.ObjectMeta{Namespace: parts[1], Name: parts[2]}
	}
	return "", meta
}
