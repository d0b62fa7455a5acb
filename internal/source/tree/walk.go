package tree

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/helm"
	"secret-audit/internal/source/kustomize"
	"secret-audit/internal/source/repo"
)

// walk is what lies under a folder.
type walk struct {
	*Reader
	charts, kustomized []string
	// programs are the files that may have to be run to give objects.
	programs []string
	files    []file
	// values are the files that go by the name of Helm values.
	values []string
	// linked holds the folders behind links. They come last, so that a folder is met under its own name if it can be.
	linked  []walkEntry
	visited map[string]bool
	// fixtures are the testdata folders, which get walks of their own. inFixtures is set in those.
	fixtures   []walkEntry
	inFixtures bool
}

// walkEntry is a file or folder, with what the way to it says of it.
type walkEntry struct {
	// path leads through no linked folder. alias is the way by which it was reached, which is what the settings exclude.
	path, alias string
	// chart is the folder of the innermost chart around it, or "".
	chart string
	// foreign is set within another program's folder.
	foreign bool
}

func (p walkEntry) below(name string) walkEntry {
	p.path = path.Join(p.path, name)
	p.alias = path.Join(p.alias, name)
	return p
}

const (
	// Such as README.md and main.go.
	unrelatedEnding = `\.(md|txt|rst|adoc|html?|css|pdf|png|jpe?g|gif|svg|ico|go|py|rb|rs|java|[jt]sx?|sh|bash|tf|toml|lock|log|pem|crt|key|sock)$`
	// Such as LICENSE, and the links that Bazel and Nix leave.
	unrelatedName = `^(license|readme|notice|owners|codeowners|makefile|dockerfile|python[\d.]*|result|bazel-.*|\.(git|docker)ignore|\.editorconfig|\.envrc)$`
)

var (
	// These hold other programs' files, or JSON with comments.
	foreignFolders = []string{"node_modules", ".terraform", ".vscode", ".devcontainer"}
	foreignFiles   = regexp.MustCompile(`^([tj]sconfig.*|\.?devcontainer|\.eslintrc|package-lock)\.json$`)
	unrelated      = regexp.MustCompile(`(?i)` + unrelatedEnding + `|` + unrelatedName)
)

// isValues reports whether a file has the name of Helm values, or lies in a folder that has.
func isValues(name string) bool {
	return valuesName.MatchString(path.Base(name)) || source.IsYAML(name) && strings.Contains("/"+name, "/values/")
}

func isManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// all visits each folder once, however many links lead to it.
func (w *walk) all(ctx context.Context, start walkEntry) {
	w.linked = []walkEntry{start}
	for i := 0; i < len(w.linked); i++ {
		w.folder(ctx, w.linked[i])
	}
}

func (w *walk) folder(ctx context.Context, dir walkEntry) {
	if w.visited[dir.path] {
		return
	}
	w.visited[dir.path] = true
	entries, err := fs.ReadDir(w.Tree.FS, dir.path)
	switch {
	case err != nil:
		w.unreadable(dir.path, err)
	case len(entries) == 0:
		w.checkSubmodule(dir.path)
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "Chart.yaml" }):
		w.charts = append(w.charts, dir.path)
		dir.chart = dir.path
	}
	for _, entry := range entries {
		p := dir.below(entry.Name())
		isForeign := slices.Contains(foreignFolders, entry.Name())
		if ctx.Err() != nil || entry.Name() == ".git" || w.Excluded(w.Tree.Show(p.alias)) || isForeign && !dir.foreign && w.Tree.Git.Ignores(p.path) {
			continue
		}
		p.foreign = p.foreign || isForeign
		switch {
		case entry.Type() == fs.ModeSymlink:
			w.link(p)
		case entry.IsDir() && entry.Name() == fixtureFolder && !w.inFixtures:
			w.fixtures = append(w.fixtures, p)
		case entry.IsDir():
			w.folder(ctx, p)
		case entry.Type().IsRegular():
			w.file(p)
		}
	}
}

func (w *walk) checkSubmodule(dir string) {
	commit, isSubmodule := w.Tree.Git.Submodule(dir)
	if isSubmodule {
		w.gap(dir, "it is a submodule whose commit is not checked out", "run `git submodule update --init`", new(source.Inputs).Exact(commit))
	}
}

// withinChart is a path from the folder of its chart, or "" outside any.
func (p walkEntry) withinChart() string {
	if p.chart == "" || !repo.Under(p.chart, p.path) {
		return ""
	}
	return strings.TrimPrefix(p.path, p.chart+"/")
}

func (w *walk) link(p walkEntry) {
	info, err := fs.Stat(w.Tree.FS, p.path)
	switch {
	case err == nil && info.Mode().IsRegular():
		w.file(p)
	case err == nil && info.IsDir() && !helm.Owns(p.withinChart()):
		p.path = w.Tree.Real(p.path)
		w.linked = append(w.linked, p)
	case err == nil, helm.Owns(p.withinChart()):
		// The chart's rendering answers for it.
	case isManifest(p.path):
		w.unreadable(p.path, err)
	case errors.Is(err, fs.ErrNotExist), p.foreign, unrelated.MatchString(path.Base(p.path)), w.Tree.Git.Ignores(p.path):
	default:
		w.unreadable(p.path, err)
	}
}

func (w *walk) file(p walkEntry) {
	inChart := p.withinChart()
	f := file{
		name:      p.path,
		chart:     p.chart,
		doubtful:  p.foreign || foreignFiles.MatchString(path.Base(p.path)) || helm.LikelyPart(inChart),
		templated: strings.HasPrefix(inChart, "templates/"),
	}
	if kustomize.IsFile(f.name) && !f.templated {
		l := w.kustomizations().Layer(path.Dir(f.name))
		if l != nil && l.File == f.name {
			w.kustomized = append(w.kustomized, l.Dir)
			return
		}
	}
	if !f.templated && (!p.foreign || isTemplate(f.name)) {
		w.programs = append(w.programs, f.name)
	}
	f.templated = f.templated || isTemplate(f.name)
	if isValues(f.name) && !p.foreign && !helm.Owns(inChart) {
		w.values = append(w.values, f.name)
	}
	if isManifest(f.name) {
		w.files = append(w.files, f)
	}
}
