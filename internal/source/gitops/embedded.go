package gitops

import (
	"bytes"
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/laxjson"
)

// Embedded reads the objects that lie within another object, or within a values file.
type Embedded struct {
	// Outer is the origin of what they lie in.
	Outer source.Origin
	// Namespace places those that name none.
	Namespace string
	Sink      source.Sink
	// Parsed is that of the tree. It may be nil.
	Parsed *cache.Shared
}

// InValues hands on the whole objects among the values of a release that is not rendered. Charts deploy them as they
// are, from a key such as extraObjects. text is YAML, and lies at a field of Outer.
func (e Embedded) InValues(ctx context.Context, text []byte, field ...string) {
	type key source.Digest
	values := cache.Once(e.Parsed, key(sha256.Sum256(text)), func() (values any) {
		if yaml.Unmarshal(text, &values) != nil {
			return nil // The release is a gap already.
		}
		return values
	})
	e.search(ctx, values, field)
}

func (e Embedded) search(ctx context.Context, value any, field source.Path) {
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			e.search(ctx, item, field.To(strconv.Itoa(i)))
		}
	case string:
		var inner any
		isManifest := manifest.LooksLikeObject([]byte(v)) && !strings.Contains(v, "{{")
		if isManifest && yaml.Unmarshal([]byte(v), &inner) == nil && isObject(inner) {
			e.Object(ctx, inner, field...)
		}
	case map[string]any:
		if isObject(v) {
			e.Object(ctx, v, field...)
			return
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			e.search(ctx, v[key], field.To(key))
		}
	}
}

func isObject(value any) bool {
	object, _ := value.(map[string]any)
	metadata, _ := object["metadata"].(map[string]any)
	return !slices.ContainsFunc([]any{object["apiVersion"], object["kind"], metadata["name"]}, func(field any) bool {
		text, _ := field.(string)
		return text == ""
	})
}

// Object reads a decoded object that lies at a field of Outer, or was made from one, as an object of a file is read.
func (e Embedded) Object(ctx context.Context, object any, field ...string) {
	text := laxjson.Marshal(object)
	locator := source.Below{Outer: e.Outer, Field: field}
	reader := manifest.Reader{Authored: true, Object: func(o source.Object) {
		o.Origin.Via = source.Helm
		o.Origin.Locator = locator
		o.Origin.Namespace = e.Namespace
		o.Origin.Fetched = e.Outer.Fetched
		e.Sink.Object(o)
	}}
	for _, broken := range reader.Read(ctx, bytes.NewReader(text)) {
		broken.Location = locator.Locate(nil, 0)
		e.Sink.Gap(broken.Gap(text))
	}
}
