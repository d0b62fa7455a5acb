package gitops

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/redact"
)

// valuesFiles adds files to a release's values, or says why it cannot. A name may be a pattern.
func (q *Queue) valuesFiles(release *helm.Release, at sourceFolder, from string, names []string, ignoreMissing bool) (why string) {
	for _, written := range names {
		matches, _ := fs.Glob(q.treeOf(at).FS, at.file(from, written)) // A broken pattern matches nothing.
		if strings.Contains(written, "://") || len(matches) == 0 && !ignoreMissing {
			return "its values file " + redact.Path(written) + " is not in this repository"
		}
		for _, name := range matches {
			text, err := source.ReadText(q.treeOf(at).FS, name)
			if err != nil {
				return "its values file " + redact.Path(written) + " cannot be read"
			}
			release.Values = append(slices.Clip(release.Values), helm.ValuesFile{Name: q.treeOf(at).Show(name), Text: text})
		}
	}
	return ""
}

// unrenderable says why a release cannot be rendered from a folder, if there is a reason.
func (q *Queue) unrenderable(at sourceFolder, release helm.Release) string {
	switch {
	case !helm.IsChart(q.treeOf(at), at.dir):
		return "its folder holds no chart"
	case release.Check() != nil:
		return "its values are not a YAML mapping, or one of its parameters is not of the form KEY=VALUE"
	}
	return ""
}

// embedded hands on the whole objects among the values of a release that is not rendered. Charts deploy them as they
// are, from a key such as extraObjects. text is YAML, and lies at a path of the deployer.
func embedded(o *object, text []byte, namespace string, sink source.Sink, at ...string) {
	var values any
	if yaml.Unmarshal(text, &values) != nil {
		return // The release is a gap already.
	}
	var walk func(value any, at source.Path)
	walk = func(value any, at source.Path) {
		switch v := value.(type) {
		case []any:
			for i, item := range v {
				walk(item, at.To(strconv.Itoa(i)))
			}
		case string:
			var inner any
			if manifest.LooksLikeObject([]byte(v)) && !strings.Contains(v, "{{") && yaml.Unmarshal([]byte(v), &inner) == nil && isObject(inner) {
				walk(inner, at)
			}
		case map[string]any:
			if isObject(v) {
				deliver(v, below{o.Origin, at}, namespace, sink)
				return
			}
			for _, key := range slices.Sorted(maps.Keys(v)) {
				walk(v[key], at.To(key))
			}
		}
	}
	walk(values, at)
}

func isObject(value any) bool {
	m, _ := value.(map[string]any)
	metadata, _ := m["metadata"].(map[string]any)
	return !slices.ContainsFunc([]any{m["apiVersion"], m["kind"], metadata["name"]}, func(field any) bool {
		text, _ := field.(string)
		return text == ""
	})
}

// deliver reads an object that was found in another, or made from one, as one of a file is read.
func deliver(value any, at source.Locator, namespace string, sink source.Sink) {
	text, _ := json.Marshal(value, json.Deterministic(true)) // It was decoded from YAML or JSON.
	reader := manifest.Reader{Authored: true, Object: func(o source.Object) {
		o.Origin.Via = source.Helm
		o.Origin.Locator = at
		o.Origin.Namespace = namespace
		sink.Object(o)
	}}
	for _, broken := range reader.Read(context.Background(), strings.NewReader(string(text))) {
		broken.Location = at.Locate(nil, 0)
		sink.Gap(broken.Gap(func() []byte { return text }))
	}
}

// below locates the fields of an object that lies at a path of another.
type below struct {
	outer source.Origin
	at    source.Path
}

// Locate implements source.Locator.
func (b below) Locate(path source.Path, line int) ident.Location {
	return b.outer.Locate(b.at.To(path...), line)
}

func fileLocator(file helm.ValuesFile) source.Locator {
	root, _ := manifest.Parse(file.Text, ident.Location{File: file.Name, Line: 1}) // Nothing is found in one that cannot be parsed.
	return manifest.NewTree(file.Name, root)
}
