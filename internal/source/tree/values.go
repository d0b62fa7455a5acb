package tree

import (
	"io/fs"
	"path"
	"regexp"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/manifest"
)

// Such as values.yaml, values-prod.yaml and ci/full-values.yaml.
var valuesName = regexp.MustCompile(`^(.*[._-])?values([._-].*)?\.ya?ml$`)

// chartValues hands on the values that a chart is rendered with, and those that lie beside them.
func (r *Reader) chartValues(dir string, given []helm.ValuesFile) {
	chart := r.Tree.Show(dir)
	for _, file := range given {
		r.markTaken(file.Name)
		r.valuesText(file.Name, file.Text, chart)
	}
	r.markTaken(r.Tree.Show(path.Join(dir, "values.yaml")))
	r.valuesFile(path.Join(dir, "values.yaml"), chart)
	for _, name := range r.valuesBeside(dir) {
		r.markTaken(r.Tree.Show(name))
		r.valuesFile(name, "")
	}
}

// valuesBeside lists a chart's values files other than its defaults.
func (r *Reader) valuesBeside(dir string) []string {
	var names []string
	for _, folder := range []string{dir, path.Join(dir, "ci")} {
		entries, _ := fs.ReadDir(r.Tree.FS, folder) // Most charts have no ci, and rendering reports a chart that cannot be read.
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if valuesName.MatchString(entry.Name()) && name != path.Join(dir, "values.yaml") {
				names = append(names, name)
			}
		}
	}
	return names
}

// layerValues hands on the values of a kustomization's helmCharts.
func (r *Reader) layerValues(l *kustomize.Layer) {
	charts, files := l.HelmCharts()
	if charts == nil || r.was(searched, l.File) {
		return
	}
	r.mark(searched, l.File)
	key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: "helmCharts", Line: charts.Line}
	r.values(r.Tree.Show(l.File), &yaml.Node{Kind: yaml.MappingNode, Line: charts.Line, Content: []*yaml.Node{key, charts}}, "")
	for _, name := range files {
		r.markTaken(r.Tree.Show(name))
		r.valuesFile(name, "")
	}
}

func (r *Reader) valuesFile(name, chart string) {
	shown := r.Tree.Show(name)
	if r.was(searched, name) || r.Excluded(shown) {
		return
	}
	r.mark(searched, name)
	r.valuesText(shown, r.Tree.Text(name), chart)
}

func (r *Reader) valuesText(shown string, text []byte, chart string) {
	root := manifest.ParseTree(shown, text).Root // Whatever reads it as values or as a manifest reports a fault.
	isObject := manifest.Text(root, "apiVersion") != "" && manifest.Text(root, "kind") != "" && manifest.Field(root, "metadata") != nil
	if root != nil && root.Kind == yaml.MappingNode && !isObject {
		r.values(shown, root, chart)
	}
}

func (r *Reader) values(shown string, root *yaml.Node, chart string) {
	text, err := manifest.JSON(root)
	if err != nil {
		return // It is a template, or past the limits, and Helm could not read it either.
	}
	origin := source.Origin{Via: source.Values, Locator: manifest.NewTree(shown, root), Chart: chart}
	r.Sink.Object(source.Object{Kind: source.ValuesKind, JSON: text, Origin: origin})
}
