// Package kustomize builds kustomizations in-process. It fetches and runs nothing:
// what would need that is taken out before Kustomize sees it, and becomes a gap.
package kustomize

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"

	"secret-audit/internal/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
)

// Layer is one kustomization file, with what it refers to. Paths are the tree's.
type Layer struct {
	Dir, File string
	// Component is set for one that is built only as a part of another.
	Component bool
	// Layers are the folders that it includes, and Resources the files of objects.
	Layers, Resources []string
	// Inputs are the files that hold no objects: patches, generators' sources and plugins' settings.
	Inputs []string
	// Gaps says what of it cannot be had.
	Gaps []source.Gap

	tree repo.Tree
	// root is the file without those parts.
	root *yaml.Node
}

// Find is the kustomization file of a folder, or "".
func Find(tree repo.Tree, dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if file := path.Join(dir, name); tree.IsFile(file) {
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
	tree   repo.Tree
	layers map[string]*Layer
	mu     sync.Mutex
	parsed map[string][]*manifest.Tree
}

// NewRepository starts on a tree. A Repository is not safe for concurrent use.
func NewRepository(tree repo.Tree) *Repository {
	return &Repository{tree: tree, layers: map[string]*Layer{}, parsed: map[string][]*manifest.Tree{}}
}

// Layer is the kustomization of a folder, or nil. A file of that name that holds Flux's kind of Kustomization is none.
func (r *Repository) Layer(dir string) *Layer {
	l, known := r.layers[dir]
	if !known {
		if file := Find(r.tree, dir); file != "" {
			l = readLayer(r.tree, dir, file)
		}
		r.layers[dir] = l
	}
	return l
}

// Stack lists a layer and all that it includes, the outermost first.
func (r *Repository) Stack(dir string) []*Layer {
	var stack []*Layer
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		if l := r.Layer(queue[0]); l != nil && !slices.Contains(stack, l) {
			stack = append(stack, l)
			queue = append(queue, l.Layers...)
		}
	}
	return stack
}

const pipeHint = "render it where that is safe, and pipe the output to `-f -`"

func readLayer(tree repo.Tree, dir, file string) *Layer {
	l := &Layer{Dir: dir, File: file, tree: tree}
	text, err := source.ReadText(tree.FS, file)
	if err != nil {
		l.gap(nil, "", source.Cause(err), "")
		return l
	}
	root, broken := manifest.Parse(text, ident.Location{File: tree.Show(file), Line: 1})
	switch {
	case broken != nil:
		l.Gaps = append(l.Gaps, source.Gap{What: tree.Show(file), Why: broken.Why, Location: broken.Location})
		return l
	case root == nil || root.Kind != yaml.MappingNode:
		return l
	case strings.Contains(manifest.Text(root, "apiVersion"), "fluxcd.io"):
		return nil
	}
	l.root, l.Component = root, manifest.Text(root, "kind") == "Component"
	for _, field := range []string{"resources", "bases", "components"} {
		l.keep(field, l.resource)
	}
	for _, field := range []string{"generators", "transformers", "validators"} {
		l.keep(field, l.plugin)
	}
	for _, field := range []string{"patchesStrategicMerge", "crds", "configurations"} {
		l.keep(field, func(n *yaml.Node) bool { return strings.Contains(n.Value, "\n") || l.input(n, n.Value) })
	}
	for _, field := range []string{"patches", "patchesJson6902", "replacements"} {
		l.keep(field, l.inputsOf)
	}
	for _, field := range []string{"configMapGenerator", "secretGenerator"} {
		l.keep(field, l.generator)
	}
	for _, field := range []string{"helmCharts", "helmChartInflationGenerator"} {
		l.keep(field, func(n *yaml.Node) bool {
			if values := path.Join(dir, manifest.Text(n, "valuesFile")); tree.IsFile(values) {
				l.Inputs = append(l.Inputs, values)
			}
			l.gap(n, "chart "+manifest.Text(n, "name"), "Kustomize would run helm for it", "run `kustomize build --enable-helm`, and pipe the output to `-f -`")
			return false
		})
	}
	if schema := manifest.Field(root, "openapi"); schema != nil && !l.inputsOf(schema) {
		schema.Content = nil
	}
	return l
}

// keep drops the entries of a list that fail a test.
func (l *Layer) keep(field string, usable func(*yaml.Node) bool) {
	if list := manifest.Field(l.root, field); list != nil && list.Kind == yaml.SequenceNode {
		list.Content = slices.DeleteFunc(list.Content, func(n *yaml.Node) bool { return !usable(manifest.Field(n)) })
	}
}

func (l *Layer) gap(at *yaml.Node, part, why, hint string) {
	gap := source.Gap{What: l.tree.Show(l.File), Why: why, Hint: hint, Location: ident.Location{File: l.tree.Show(l.File)}}
	if at != nil {
		gap.What = part + " in " + gap.What
		gap.Location.Line = at.Line
	}
	l.Gaps = append(l.Gaps, gap)
}

var (
	remote = regexp.MustCompile(`(?i)://|^git::|^[^/]+@[^/]+[:/]|^(github\.com|gitlab\.com|bitbucket\.org)[:/]|\.git(/|\?|$)|\?(ref|version)=`)
	// A URL may carry a token before its host or in its query.
	urlSecrets = regexp.MustCompile(`^.*@|^[^/]*://|[?#].*`)
)

// locate turns a reference into a path of the tree, or records why it cannot be had.
func (l *Layer) locate(at *yaml.Node, reference string) (string, bool) {
	name := path.Join(l.Dir, reference)
	_, err := fs.Stat(l.tree.FS, name)
	switch {
	case strings.Contains(reference, "://") || err != nil && remote.MatchString(reference):
		l.gap(at, "remote "+urlSecrets.ReplaceAllString(reference, ""), "it is remote, and nothing is fetched", "vendor it, or "+pipeHint)
	case path.IsAbs(reference) || !fs.ValidPath(name) || err != nil && strings.Contains(err.Error(), "escapes"):
		l.gap(at, reference, "it lies outside the repository", "move it into the repository, or "+pipeHint)
	case err != nil && strings.ContainsAny(reference, "{: "):
		l.gap(at, "an entry", "it names no file", "")
	case err != nil:
		l.gap(at, reference, "it does not exist", "commit it, or "+pipeHint)
	default:
		return name, true
	}
	return "", false
}

func (l *Layer) resource(n *yaml.Node) bool {
	name, ok := l.locate(n, n.Value)
	switch {
	case !ok:
		return false
	case !l.tree.IsDir(name):
		l.Resources = append(l.Resources, name)
	case Find(l.tree, name) == "":
		l.gap(n, n.Value, "the folder has no kustomization", "")
		return false
	default:
		l.Layers = append(l.Layers, name)
	}
	n.Value = "./" + n.Value // Kustomize would clone a folder whose name looks like a repository's.
	return true
}

func (l *Layer) input(at *yaml.Node, reference string) bool {
	name, ok := l.locate(at, reference)
	if ok {
		l.Inputs = append(l.Inputs, name)
	}
	return ok
}

// inputsOf checks the fields by which a patch, a replacement or a built-in plugin names files.
func (l *Layer) inputsOf(n *yaml.Node) bool {
	ok := true
	for _, file := range slices.Concat([]*yaml.Node{manifest.Field(n, "path"), manifest.Field(n, "targetFilePath")}, manifest.Items(n, "paths")) {
		if reference := manifest.Text(file); reference != "" && !strings.Contains(reference, "\n") {
			ok = l.input(n, reference) && ok
		}
	}
	return ok
}

// generator keeps a generator without the files that cannot be had, so that references to it still resolve.
func (l *Layer) generator(n *yaml.Node) bool {
	for _, field := range []string{"files", "envs"} {
		if list := manifest.Field(n, field); list != nil && list.Kind == yaml.SequenceNode {
			list.Content = slices.DeleteFunc(list.Content, func(entry *yaml.Node) bool {
				_, file := fileSource(manifest.Text(entry))
				return !l.input(entry, file) || field == "envs" && !l.input(entry, manifest.Text(entry))
			})
		}
	}
	if env := manifest.Field(n, "env"); manifest.Text(env) != "" && !l.input(env, env.Value) {
		env.Value = ""
	}
	return true
}

// fileSource reads an entry of a generator's files: KEY=FILE, or FILE.
func fileSource(entry string) (key, file string) {
	if key, file, found := strings.Cut(entry, "="); found && !strings.Contains(key, "://") {
		return key, file
	}
	return path.Base(entry), entry
}

// plugin keeps an entry whose every document configures one of Kustomize's own plugins.
func (l *Layer) plugin(n *yaml.Node) bool {
	text, part := []byte(n.Value), "a plugin"
	if !strings.ContainsAny(n.Value, "\n{") {
		name, ok := l.locate(n, n.Value)
		if !ok {
			return false
		}
		l.Inputs = append(l.Inputs, name)
		part = "plugin " + n.Value
		text, _ = source.ReadText(l.tree.FS, name) // A folder reads as nothing, and is refused below.
	}
	configs := documents(l.File, text)
	ok := len(configs) > 0
	for _, config := range configs {
		ok = ok && manifest.Text(config.Root, "apiVersion") == "builtin" && !strings.HasPrefix(manifest.Text(config.Root, "kind"), "Helm")
		if before := len(l.Gaps); ok {
			l.generator(config.Root)
			l.inputsOf(config.Root)
			for _, replacement := range manifest.Items(config.Root, "replacements") {
				l.inputsOf(replacement)
			}
			if len(l.Gaps) > before {
				return false
			}
		}
	}
	if !ok {
		l.gap(n, part, "it is not one of Kustomize's built-in plugins, and nothing is run", pipeHint)
	}
	return ok
}
