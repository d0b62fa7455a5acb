package kustomize

import (
	"path"
	"slices"
	"strings"

	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/api"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// pluginConfig has the fields by which Kustomize's own plugins name files.
type pluginConfig struct {
	types.TypeMeta
	types.KvPairSources
	Path, TargetFilePath string
	Paths                []string
	Replacements         []struct{ Path string }
}

// plugin keeps an entry whose every document configures one of Kustomize's own plugins.
// The entry is a document, a file, or a folder with a kustomization that gives documents.
func (f *filter) plugin(entry *string) bool {
	configs, part := documents(f.File, []byte(*entry)), "a plugin"
	var files []string
	name := ""
	if !isInline(*entry) {
		var ok bool
		name, ok = f.locate(*entry, *entry, redact.Path(*entry))
		if !ok {
			return false
		}
		part = "plugin " + *entry
		files = f.pluginFiles(name)
		configs = nil
	}
	for _, file := range files {
		configs = append(configs, f.repository.documentsOf(file)...)
	}
	f.Inputs = append(f.Inputs, files...)
	gaps := len(f.gaps)
	if len(configs) == 0 || slices.ContainsFunc(configs, func(config document) bool { return !f.builtin(config.Root) }) {
		gap := f.gap(*entry, part, "it is not one of Kustomize's built-in plugins, and nothing is run", pipeHint)
		gap.Inputs = f.pluginInputs(configs)
	}
	if len(f.gaps) > gaps {
		return false
	}
	if name != "" && f.tree.IsDir(name) {
		name = f.tree.Real(name)
		f.Plugins = append(f.Plugins, name)
	}
	if name != "" {
		*entry = f.relative(name)
	}
	return true
}

func (f *filter) pluginFiles(name string) []string {
	if !f.tree.IsDir(name) {
		return []string{name}
	}
	var files []string
	for _, l := range f.repository.Stack(f.tree.Real(name)) {
		files = append(files, l.Resources...)
	}
	return files
}

// builtin reports whether a document configures one of Kustomize's own plugins, and checks the files that it names.
func (f *filter) builtin(root *yaml.Node) bool {
	text, err := manifest.JSON(root)
	var config pluginConfig
	_ = jsonv1.Unmarshal(text, &config) // Kustomize fails on a field of another type.
	if err != nil || config.APIVersion != "builtin" || strings.HasPrefix(config.Kind, "Helm") {
		return false
	}
	if config.EnvSource != "" {
		config.EnvSources = append(config.EnvSources, config.EnvSource)
	}
	f.generator(&config.KvPairSources)
	f.input(&config.Path)
	f.input(&config.TargetFilePath)
	for _, entry := range config.Paths {
		f.inlineOrInput(entry)
	}
	for _, replacement := range config.Replacements {
		f.input(&replacement.Path)
	}
	return true
}

// pluginInputs stands for the settings of a plugin that is not run, and for each file that they name.
func (f *filter) pluginInputs(configs []document) []api.GapInput {
	var in source.Inputs
	var addNamed func(*yaml.Node)
	addNamed = func(n *yaml.Node) {
		_, file := fileSource(n.Value)
		name := path.Join(f.Dir, file)
		if n.Kind == yaml.ScalarNode && !repo.Under(name, f.Dir) && f.tree.Exists(name) {
			f.tree.AddTo(&in, name)
		}
		for _, child := range n.Content {
			addNamed(child)
		}
	}
	for _, config := range configs {
		text, _ := manifest.JSON(config.Root) // As much as could be written will do.
		in.Text(text)
		addNamed(config.Root)
	}
	return in.OfGap()
}
