package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
)

// Charts may take each other as dependencies.
const mostLocalDependencies = 256

func (r *renderer) load(dir string) (*chart.Chart, error) {
	rules, err := ignore.Parse(bytes.NewReader(r.tree.Text(path.Join(dir, ignore.HelmIgnore))))
	if err != nil {
		return nil, errors.New("its .helmignore cannot be parsed")
	}
	rules.AddDefaults()
	folder := &folder{renderer: r, dir: dir, rules: rules}
	folder.read(".", nil)
	loaded, err := loader.LoadFiles(folder.files)
	if err == nil {
		return loaded, nil
	}
	for _, file := range folder.files {
		if !slices.Contains([]string{"Chart.yaml", "values.yaml"}, path.Base(file.Name)) {
			continue
		}
		_, broken := manifest.Parse(file.Data, ident.Location{File: file.Name, Line: 1})
		if broken != nil {
			return nil, broken
		}
	}
	return nil, errors.New("it is no chart that Helm can load")
}

// folder gathers the files of a chart.
type folder struct {
	*renderer
	dir   string
	rules *ignore.Rules
	files []*archive.BufferedFile
}

// read takes a subfolder. above has the real paths of those that lead to it, so that a link back to one is not followed.
func (f *folder) read(sub string, above []string) {
	resolved := f.tree.Real(path.Join(f.dir, sub))
	if slices.Contains(above, resolved) {
		return
	}
	entries, err := fs.ReadDir(f.tree.FS, resolved)
	if err != nil {
		f.unreadable(sub, err)
	}
	for _, entry := range entries {
		name := path.Join(sub, entry.Name())
		info, err := entry.Info()
		if entry.Type() == fs.ModeSymlink {
			info, err = fs.Stat(f.tree.FS, path.Join(f.dir, name))
		}
		switch {
		case err != nil:
			f.unreadable(name, err)
		case entry.Name() == ".git" || f.rules.Ignore(name, info):
		case info.IsDir():
			f.read(name, append(above, resolved))
		default:
			f.add(name)
		}
	}
}

func (f *folder) add(name string) {
	data, err := source.ReadText(f.tree.FS, path.Join(f.dir, name))
	if err != nil {
		f.unreadable(name, err)
		return
	}
	f.files = append(f.files, &archive.BufferedFile{Name: name, Data: data})
}

func (f *folder) unreadable(name string, err error) {
	if repo.IsProse(name) {
		return
	}
	in := f.tree.LinkInputs(path.Join(f.dir, name))
	f.Problems = append(f.Problems, problem{
		Part: name + " of ", Why: fmt.Sprintf("%s: %s", name, source.Cause(err)), Inputs: in.Done(),
		Hint: "put the file itself into the chart, or list it in .helmignore",
	})
	f.Parts.Owned = append(f.Parts.Owned, path.Join(f.dir, name))
}

// locateFiles finds where each file of a chart lies, given its folder or archive. On the way it adds the
// dependencies that lie elsewhere in the repository, and records those that are nowhere in it.
func (r *renderer) locateFiles(c *chart.Chart, dir string) {
	unpacked := r.tree.IsDir(dir)
	for _, file := range slices.Concat(c.Templates, c.Files) {
		r.places[file] = dir
		if unpacked {
			r.places[file] = path.Join(dir, file.Name)
		}
	}
	if unpacked {
		r.claim(c, r.tree.Real(dir))
	}
	for _, sub := range c.Dependencies() {
		r.locateFiles(sub, cmp.Or(r.fetchedPlaces[sub], r.vendored(dir, sub)))
	}
	for _, d := range c.Metadata.Dependencies {
		if !hasSubchart(c, d.Name) && !r.addLocal(c, dir, d) {
			r.absent[[2]string{cmp.Or(d.Alias, d.Name), d.Repository}] = *d
		}
	}
}

func hasSubchart(c *chart.Chart, name string) bool {
	return slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == name })
}

func (r *renderer) addLocal(c *chart.Chart, dir string, d *chart.Dependency) bool {
	local, isLocal := strings.CutPrefix(d.Repository, "file://")
	at := path.Join(dir, local)
	isInTree := isLocal && !path.IsAbs(local) && repo.MountOf(at) == repo.MountOf(dir) && IsChart(r.tree, at)
	isLoop := repo.Under(at, r.Dir) || r.nested >= mostLocalDependencies
	if !isInTree || isLoop {
		return false
	}
	sub, err := r.load(at)
	if err != nil {
		return false
	}
	r.nested++
	c.AddDependency(sub)
	r.addFetched(sub, at)
	r.locateFiles(sub, at)
	return true
}

// claim notes the files of one chart, without its subcharts, that are no manifests.
func (r *renderer) claim(c *chart.Chart, dir string) {
	var readers []byte
	for _, file := range c.Templates {
		if bytes.Contains(file.Data, []byte(".Files")) {
			readers = append(readers, file.Data...)
		}
	}
	for _, file := range c.Raw {
		top, _, _ := strings.Cut(file.Name, "/")
		switch {
		case top == "charts":
		case Owns(file.Name):
			r.Parts.Owned = append(r.Parts.Owned, path.Join(dir, file.Name))
		case readers != nil && (top == "files" || bytes.Contains(readers, []byte(top))):
			r.Parts.Included = append(r.Parts.Included, path.Join(dir, file.Name))
		}
	}
}

// vendored is the folder or archive of a subchart. A folder need not have the chart's name.
func (r *renderer) vendored(dir string, sub *chart.Chart) string {
	dir = path.Join(dir, "charts")
	entries, err := fs.ReadDir(r.tree.FS, dir)
	if err != nil {
		return path.Dir(dir) // It lies in an archive.
	}
	for _, entry := range entries {
		text := r.tree.Text(path.Join(dir, entry.Name(), "Chart.yaml"))
		isIt := slices.ContainsFunc(sub.Raw, func(f *common.File) bool { return f.Name == "Chart.yaml" && bytes.Equal(f.Data, text) })
		if isIt && !strings.ContainsAny(entry.Name()[:1], "_.") {
			return path.Join(dir, entry.Name())
		}
	}
	return path.Join(dir, sub.Name()+"-"+sub.Metadata.Version+".tgz")
}

// index notes each template under the name that Helm renders it by, which has any alias in it.
func (r *renderer) index(c *chart.Chart) {
	for _, file := range slices.Concat(c.Templates, c.Files) {
		r.origins[path.Join(c.ChartFullPath(), file.Name)] = &template{chart: c, file: file}
	}
	for _, sub := range c.Dependencies() {
		r.index(sub)
	}
}
