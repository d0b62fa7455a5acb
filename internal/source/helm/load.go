package helm

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"secret-audit/internal/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
)

// Links between folders may form a loop.
const deepestFolder = 32

func (r *renderer) load() (*chart.Chart, error) { return r.loadDir(r.dir) }

func (r *renderer) loadDir(dir string) (*chart.Chart, error) {
	rules := ignore.Empty()
	if text, err := source.ReadText(r.tree.FS, path.Join(dir, ignore.HelmIgnore)); err == nil {
		rules, err = ignore.Parse(bytes.NewReader(text))
		if err != nil {
			return nil, errors.New("its .helmignore cannot be parsed")
		}
	}
	rules.AddDefaults()
	files, err := r.files(dir, ".", rules)
	if err != nil {
		return nil, err
	}
	loaded, err := loader.LoadFiles(files)
	if err == nil {
		return loaded, nil
	}
	for _, file := range files {
		if base := path.Base(file.Name); base == "Chart.yaml" || base == "values.yaml" {
			if _, broken := manifest.Parse(file.Data, ident.Location{File: file.Name, Line: 1}); broken != nil {
				return nil, broken
			}
		}
	}
	return nil, errors.New("it is no chart that Helm can load")
}

func (r *renderer) files(dir, sub string, rules *ignore.Rules) ([]*archive.BufferedFile, error) {
	entries, err := fs.ReadDir(r.tree.FS, path.Join(dir, sub))
	if err != nil {
		return nil, describe(sub, err)
	}
	var files []*archive.BufferedFile
	for _, entry := range entries {
		name := path.Join(sub, entry.Name())
		info, err := fs.Stat(r.tree.FS, path.Join(dir, name))
		var more []*archive.BufferedFile
		switch {
		case err != nil:
		case entry.Name() == ".git" || rules.Ignore(name, info):
		case info.IsDir() && strings.Count(name, "/") < deepestFolder:
			more, err = r.files(dir, name, rules)
			if err != nil {
				return nil, err
			}
		case !info.Mode().IsRegular():
			err = fs.ErrInvalid
		default:
			more = []*archive.BufferedFile{{Name: name}}
			more[0].Data, err = source.ReadText(r.tree.FS, path.Join(dir, name))
		}
		if err != nil {
			r.gap(name+" of ", describe(name, err).Error(), "")
			continue
		}
		files = append(files, more...)
	}
	return files, nil
}

// folders finds where each chart lies, by its name. On the way it adds the dependencies
// that lie elsewhere in the repository, and records those that are nowhere in it.
func (r *renderer) folders(c *chart.Chart, dir string) map[*common.File]string {
	found := map[*common.File]string{}
	for _, file := range slices.Concat(c.Templates, c.Files) {
		found[file] = dir
		if r.tree.IsDir(dir) {
			found[file] = path.Join(dir, file.Name)
		}
	}
	places := map[*chart.Chart]string{}
	for _, d := range c.Metadata.Dependencies {
		if slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == d.Name }) {
			continue
		}
		local, isLocal := strings.CutPrefix(d.Repository, "file://")
		if at := path.Join(dir, local); isLocal && !path.IsAbs(local) && IsChart(r.tree, at) && !repo.Under(at, r.dir) && r.nested < deepestFolder {
			if sub, err := r.loadDir(at); err == nil {
				r.nested++
				c.AddDependency(sub)
				places[sub] = at
				continue
			}
		}
		r.gap("dependency "+d.Name+" of ", "it is not vendored, and nothing is fetched", "run `helm dependency build` first, or "+pipeHint)
	}
	for _, sub := range c.Dependencies() {
		if places[sub] == "" {
			places[sub] = r.vendored(dir, sub)
		}
		for file, name := range r.folders(sub, places[sub]) {
			found[file] = name
		}
	}
	return found
}

// vendored is the folder or archive of a subchart.
func (r *renderer) vendored(dir string, sub *chart.Chart) string {
	for _, name := range []string{sub.Name(), sub.Name() + "-" + sub.Metadata.Version + ".tgz"} {
		if at := path.Join(dir, "charts", name); r.tree.Exists(at) {
			return at
		}
	}
	return dir
}

// index notes each template under the name that Helm renders it by, which has any alias in it.
func (r *renderer) index(c *chart.Chart, files map[*common.File]string) {
	for _, file := range slices.Concat(c.Templates, c.Files) {
		r.origins[path.Join(c.ChartFullPath(), file.Name)] = &template{chart: c, name: file.Name, file: r.tree.Show(files[file]), text: file.Data}
	}
	for _, sub := range c.Dependencies() {
		r.index(sub, files)
	}
}

// LocalDependencies lists the folders of the charts that a chart takes from elsewhere in the repository.
func LocalDependencies(tree repo.Tree, dir string) []string {
	text, _ := source.ReadText(tree.FS, path.Join(dir, "Chart.yaml")) // Render reports what is wrong with it.
	root, _ := manifest.Parse(text, ident.Location{Line: 1})
	var dirs []string
	for _, d := range manifest.Items(root, "dependencies") {
		if local, ok := strings.CutPrefix(manifest.Text(d, "repository"), "file://"); ok && path.Join(dir, local) != dir {
			dirs = append(dirs, path.Join(dir, local))
		}
	}
	return dirs
}
