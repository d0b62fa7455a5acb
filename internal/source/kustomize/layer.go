// Package kustomize builds kustomizations. Kustomize itself fetches and runs nothing: what would need that is taken out
// before it sees it, and becomes a gap unless the fetcher gives it (fetched.go).
// Kustomize's own code runs in the sandbox.
package kustomize

import (
	"path"
	"slices"
	"strings"
	"sync"

	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/yaml"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/source/sandbox"
	"secret-audit/internal/util/cache"
)

// Layer is one kustomization file, with what it refers to. Paths are the tree's, and folders have their links followed.
type Layer struct {
	Dir, File string
	// Component is set for one that is built only as a part of another.
	Component bool
	// Layers are the folders that it includes, and Resources the files of objects.
	Layers, Resources []string
	// Plugins are the folders whose output configures its plugins.
	Plugins []string
	// Inputs are the files that hold no objects: patches, and the settings of plugins.
	Inputs []string
	// Sources are the files of its generators, which may be manifests as well.
	Sources []string

	tree repo.Tree
	// spec is the file as Kustomize reads it, without what cannot be had. gaps says what that is.
	spec types.Kustomization
	gaps []api.Gap
	// valuesFiles are those of its helmCharts.
	valuesFiles []string
	// charts are those of them that lie in the repository.
	charts []vendoredChart
	// awaited are the remote parts that have not been asked for yet.
	awaited []remotePart
	// outside are the patches that a deployer adds.
	outside []Patch
	// invalid is why Kustomize would refuse the file. spec then has what could be made out.
	invalid string
	// root is the file as it is written, for its lines. It is nil for one that is empty or cannot be parsed.
	root *yaml.Node
	// changes stands for what the layer does to the objects that it includes, or is nil if that is nothing.
	changes func() *api.GapInput
}

// HelmCharts is the field helmCharts as it is written, or nil, and the values files that it names.
func (l *Layer) HelmCharts() (charts *yaml.Node, files []string) {
	return l.field("helmCharts"), l.valuesFiles
}

// Find is the kustomization file of a folder, or "".
func Find(tree repo.Tree, dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file := path.Join(dir, name)
		if tree.IsFile(file) {
			return file
		}
	}
	return ""
}

// IsFile reports whether a file has a kustomization's name.
func IsFile(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

// Repository reads each kustomization of a tree once.
type Repository struct {
	// Fetcher gives remote parts. It may be nil.
	Fetcher *fetch.Fetcher

	tree   repo.Tree
	worker *sandbox.Worker
	layers map[string]*Layer
	// ahead holds the builds of BuildAhead by their folders.
	ahead map[string]begunBuild
	// parsed holds the documents of files by their paths.
	parsed cache.Shared
	// namingSchema says of each patch or the like whether it names the schema of a CustomResourceDefinition.
	namingSchema cache.Map[string, bool]
}

// NewRepository starts on a tree. A Repository is not safe for concurrent use.
func NewRepository(tree repo.Tree, worker *sandbox.Worker) *Repository {
	return &Repository{tree: tree, worker: worker, layers: map[string]*Layer{}, ahead: map[string]begunBuild{}}
}

// Layer is the kustomization of a folder, or nil. A file of that name that holds an object, such as Flux's kind of Kustomization, is none.
func (r *Repository) Layer(dir string) *Layer {
	l, known := r.layers[dir]
	if known {
		return l
	}
	file := Find(r.tree, dir)
	if file != "" {
		l = readLayer(r.tree, dir, file)
	}
	// It is known before it is filtered, since a folder of plugins may lead back to it.
	r.layers[dir] = l
	if l != nil {
		(&filter{Layer: l, repository: r}).all()
	}
	return l
}

// Stack lists a layer and all that it includes, the outermost first.
func (r *Repository) Stack(dir string) []*Layer { return r.StackOf(r.Layer(dir)) }

// StackOf is Stack for a layer, which may be nil.
func (r *Repository) StackOf(top *Layer) []*Layer {
	if top == nil {
		return nil
	}
	stack := []*Layer{top}
	seen := map[*Layer]bool{nil: true, top: true}
	for queue := slices.Concat(top.Layers, top.Plugins); len(queue) > 0; queue = queue[1:] {
		l := r.Layer(queue[0])
		if !seen[l] {
			seen[l] = true
			stack = append(stack, l)
			queue = slices.Concat(queue, l.Layers, l.Plugins)
		}
	}
	return stack
}

// readLayer decodes with Kustomize's own type, which takes keys in any letter case and has its own way with
// merges and aliases. Kustomize then gets that value written out, so it cannot see an entry that we have not.
func readLayer(tree repo.Tree, dir, file string) *Layer {
	l := &Layer{Dir: dir, File: file, tree: tree}
	l.changes = sync.OnceValue(l.gatherChanges)
	text, root, broken := parseFile(tree, file)
	switch {
	case broken != nil:
		gap := broken.Gap(text)
		gap.Reason = api.Unrendered
		l.gaps = append(l.gaps, gap)
		return l
	case root == nil || root.Kind != yaml.MappingNode:
		return l
	}
	l.root = root
	if err := l.spec.Unmarshal(text); err != nil {
		l.invalid = reason(err)
		lenient, _ := kyaml.YAMLToJSON(text)
		_ = jsonv1.Unmarshal(lenient, &l.spec) // It keeps the fields that fit.
	}
	isOwnKind := slices.Contains([]string{"", types.KustomizationKind, types.ComponentKind}, l.spec.Kind)
	if strings.Contains(l.spec.APIVersion, "fluxcd.io") || !isOwnKind && l.invalid != "" {
		return nil
	}
	l.noteFurtherObjects(text)
	l.spec.FixKustomization()
	l.Component = l.spec.Kind == types.ComponentKind
	return l
}

// noteFurtherObjects makes a gap of each object after the file's first document. Kustomize passes over them, and `kubectl apply -f` does not.
func (l *Layer) noteFurtherObjects(text []byte) {
	for _, doc := range documents(l.tree.Show(l.File), text) {
		if doc.Root.Line == l.root.Line || doc.kind == "" {
			continue
		}
		const why, hint = "an object follows the kustomization in the same file", "move it to a file of its own"
		object, _ := manifest.JSON(doc.Root) // As much as could be written will do.
		l.gaps = append(l.gaps, source.Unrendered(doc.File, doc.Locate(nil, 0), why, hint, new(source.Inputs).Text(object)))
	}
}

// parseFile also refuses aliases that expand without bound, which Kustomize's decoder would follow outside the sandbox.
func parseFile(tree repo.Tree, file string) ([]byte, *yaml.Node, *manifest.Error) {
	at := ident.Location{File: tree.Show(file), Line: 1}
	text, err := source.ReadText(tree.FS, file)
	if err != nil {
		return nil, nil, &manifest.Error{Location: at, Why: source.Cause(err)}
	}
	root, broken := manifest.Parse(text, at)
	if root == nil {
		return text, nil, broken
	}
	if _, err := manifest.JSON(root); err != nil {
		return text, nil, &manifest.Error{Location: at, Why: err.Error()}
	}
	return text, root, nil
}

// field is what the file has under a key, or nil. As in Kustomize, the key may be in any letter case, and the last one wins.
func (l *Layer) field(name string) *yaml.Node {
	for i := 0; l.root != nil && i < len(l.root.Content); i += 2 {
		if key := l.root.Content[i].Value; strings.EqualFold(key, name) {
			name = key
		}
	}
	return manifest.Field(l.root, name)
}

func (l *Layer) entries(field string) []*yaml.Node { return manifest.Items(l.field(field)) }

// lineOf finds where the file has a value, since Kustomize's type keeps no lines. It is 0 if it has not.
func lineOf(n *yaml.Node, value string) int {
	if n.Kind == yaml.ScalarNode && n.Value == value {
		return n.Line
	}
	for _, child := range n.Content {
		line := lineOf(child, value)
		if line > 0 {
			return line
		}
	}
	return 0
}
