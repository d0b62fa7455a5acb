package kustomize

import (
	"bytes"
	"crypto/sha256"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// edits is what the layers of one build do to objects, the outermost first.
type edits struct {
	patches    []patch
	generators []generator
}

type patch struct {
	*manifest.Tree
	// offset is added to the lines of a patch that is written inside its kustomization.
	offset int
	// target is the entry's own selector, or nil where the patch names its object.
	target *yaml.Node
}

type generator struct {
	layer *Layer
	kind  string
	entry *yaml.Node
}

// document is one of a file, with its identity at hand: each object of a build is compared with all of its file.
type document struct {
	*manifest.Tree
	identity
}

type identity struct{ kind, namespace, name string }

func identityOf(root *yaml.Node) identity {
	return identity{manifest.Text(root, "kind"), manifest.Text(root, "metadata", "namespace"), manifest.Text(root, "metadata", "name")}
}

// documents parses what it can of a file of YAML documents, the items of Lists as documents of their own.
func documents(file string, text []byte) []document {
	var found []document
	for dec := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if dec.Decode(&doc) != nil {
			return found
		}
		for _, root := range doc.Content {
			roots := manifest.Items(root, "items")
			if roots == nil && root.Tag != "!!null" {
				roots = []*yaml.Node{root}
			}
			for _, n := range roots {
				replaceSchemas(n, noSchema) // No finding points into one, and they would be most of what is kept.
				found = append(found, document{Tree: manifest.NewTree(file, n), identity: identityOf(n)})
			}
		}
	}
}

// documentsOf parses a file once. Locators run concurrently, after the build.
func (r *Repository) documentsOf(file string) []document {
	return cache.Once(&r.parsed, file, func() []document {
		type key struct {
			shown string
			text  source.Digest
		}
		shown, text := r.tree.Show(file), r.tree.Text(file)
		return cache.Once(r.tree.Parsed, key{shown, sha256.Sum256(text)}, func() []document { return documents(shown, text) })
	})
}

func (r *Repository) editsOf(stack []*Layer) *edits {
	e := &edits{}
	for _, l := range stack {
		for _, p := range slices.Backward(l.outside) {
			for _, doc := range documents(p.At.File, []byte(p.Patch.Patch)) {
				e.patches = append(e.patches, patch{Tree: doc.Tree, offset: p.At.Line - 1, target: targetNode(p.Target)})
			}
		}
		for _, field := range []string{"patches", "patchesJson6902", "patchesStrategicMerge"} {
			for _, entry := range slices.Backward(l.entries(field)) {
				e.patches = append(e.patches, r.patchesOf(l, entry)...)
			}
		}
		for _, entry := range l.entries("configMapGenerator") {
			e.generators = append(e.generators, generator{l, "ConfigMap", entry})
		}
		for _, entry := range l.entries("secretGenerator") {
			e.generators = append(e.generators, generator{l, "Secret", entry})
		}
	}
	return e
}

func targetNode(selector *types.Selector) *yaml.Node {
	var node yaml.Node
	if selector == nil || node.Encode(selector) != nil {
		return nil
	}
	return &node
}

func (r *Repository) patchesOf(l *Layer, entry *yaml.Node) []patch {
	inline, file := manifest.Field(entry, "patch"), manifest.Text(entry, "path")
	text := manifest.Text(entry)
	if isInline(text) {
		inline = entry
	} else if text != "" {
		file = text
	}
	var docs []document
	offset := 0
	if inline != nil {
		docs = documents(r.tree.Show(l.File), []byte(inline.Value))
		offset = manifest.LineIn(inline, 1) - 1
	} else {
		docs = r.documentsOf(path.Join(l.Dir, file))
	}
	target := manifest.Field(entry, "target")
	return lists.Map(docs, func(doc document) patch { return patch{Tree: doc.Tree, offset: offset, target: target} })
}
