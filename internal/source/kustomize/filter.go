package kustomize

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// filter takes out of a layer what cannot be had, and notes the files that the rest names.
type filter struct {
	*Layer
	repository *Repository
}

const pipeHint = "render it where that is safe, and pipe the output to `-f -`"

func keep[T any](list []T, usable func(*T) bool) []T {
	var kept []T
	for _, entry := range list {
		if usable(&entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

//nolint:staticcheck // Kustomize still reads its deprecated fields.
func (f *filter) all() {
	k := &f.spec
	k.Resources = f.parts(k.Resources, (*Layer).resources)
	k.Components = f.parts(k.Components, (*Layer).components)
	k.Generators = keep(k.Generators, f.plugin)
	k.Transformers = keep(k.Transformers, f.plugin)
	k.Validators = keep(k.Validators, f.plugin)
	k.Crds = keep(k.Crds, f.input)
	k.Configurations = keep(k.Configurations, f.input)
	k.PatchesStrategicMerge = keep(k.PatchesStrategicMerge, func(p *types.PatchStrategicMerge) bool { return f.inlineOrInput(string(*p)) })
	k.Patches = keep(k.Patches, func(p *types.Patch) bool { return f.input(&p.Path) })
	k.PatchesJson6902 = keep(k.PatchesJson6902, func(p *types.Patch) bool { return f.input(&p.Path) })
	k.Replacements = keep(k.Replacements, func(r *types.ReplacementField) bool { return f.input(&r.Path) })
	for i := range k.ConfigMapGenerator {
		f.generator(&k.ConfigMapGenerator[i].KvPairSources)
	}
	for i := range k.SecretGenerator {
		f.generator(&k.SecretGenerator[i].KvPairSources)
	}
	for i, chart := range k.HelmCharts {
		f.chart(i, chart)
	}
	k.HelmCharts = nil
	schema := k.OpenAPI["path"]
	if !f.input(&schema) {
		k.OpenAPI = nil
	}
}

// gap records a part that is left out, given the value by which the file names it.
func (f *filter) gap(value, part, why, hint string) *api.Gap {
	at := ident.Location{File: f.tree.Show(f.File), Line: lineOf(f.root, value)}
	f.gaps = append(f.gaps, source.Unrendered(part+" in "+at.File, at, why, hint, new(source.Inputs).Exact(value)))
	return &f.gaps[len(f.gaps)-1]
}

func (f *filter) isRemote(reference string) bool {
	return isURL(reference) || looksRemote.MatchString(reference) && !f.tree.Exists(path.Join(f.Dir, reference))
}

// locate turns a reference into a path of the tree, or records why it cannot be had. Gaps call it shown.
func (f *filter) locate(value, reference, shown string) (string, bool) {
	name := path.Join(f.Dir, reference)
	_, err := fs.Stat(f.tree.FS, name)
	switch {
	case f.isRemote(reference):
		address := showRemote(reference)
		if isAssignment(value) {
			address = shown // It is more likely a password with an @ in it, or a database's address.
		}
		gap := f.gap(value, "remote "+address, "it is remote, and nothing is fetched", "vendor it, or "+pipeHint)
		if withoutVersions(address) != address {
			gap.Name = "remote " + withoutVersions(address) + " in " + f.tree.Show(f.File)
		}
	case path.IsAbs(reference) || !fs.ValidPath(name) || repo.Escapes(err) || repo.MountOf(name) != repo.MountOf(f.Dir):
		f.gap(value, shown, "it lies outside the repository", "move it into the repository, or "+pipeHint)
	case err != nil && strings.ContainsAny(reference, "{: "):
		f.gap(value, "an entry", "it names no file", "correct the entry")
	case err != nil:
		f.gap(value, shown, "it does not exist", "commit it, or "+pipeHint)
	default:
		return name, true
	}
	return "", false
}

func (f *filter) resource(reference *string) bool {
	name, ok := f.locate(*reference, *reference, redact.Path(*reference))
	switch {
	case !ok:
		return false
	case !f.tree.IsDir(name):
		f.Resources = append(f.Resources, name)
	case Find(f.tree, name) == "":
		f.gap(*reference, *reference, "the folder has no kustomization", "add one to the folder, or list its files")
		return false
	default:
		name = f.tree.Real(name)
		f.Layers = append(f.Layers, name)
	}
	*reference = f.relative(name)
	return true
}

// relative is a reference that Kustomize takes for a path: it would clone a folder whose name looks like a repository's.
func (f *filter) relative(name string) string {
	rel, _ := filepath.Rel(f.Dir, name) // Both are paths of the tree.
	return "./" + filepath.ToSlash(rel)
}

// input checks a field that names a patch or the like, and may be empty.
func (f *filter) input(reference *string) bool {
	if *reference == "" {
		return true
	}
	name, ok := f.locate(*reference, *reference, redact.Path(*reference))
	if ok {
		f.Inputs = append(f.Inputs, name)
	}
	return ok
}

// isInline reports whether an entry that may be a file's name is a document itself.
func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(strings.TrimSpace(entry), "{")
}

func (f *filter) inlineOrInput(entry string) bool { return isInline(entry) || f.input(&entry) }

// generator keeps a generator without the files that cannot be had, so that references to it still resolve.
func (f *filter) generator(g *types.KvPairSources) {
	g.FileSources = keep(g.FileSources, func(entry *string) bool {
		_, file := fileSource(*entry)
		return f.source(*entry, file)
	})
	g.EnvSources = keep(g.EnvSources, func(entry *string) bool { return f.source(*entry, *entry) })
}

func (f *filter) source(entry, file string) bool {
	name, ok := f.locate(entry, file, showSource(entry))
	if ok {
		f.Sources = append(f.Sources, name)
	} else {
		f.gaps[len(f.gaps)-1].Reason = api.Unparsable // It holds values of an object that is read.
	}
	return ok
}

// fileSource reads an entry of a generator's files: KEY=FILE, or FILE.
func fileSource(entry string) (key, file string) {
	key, file, found := strings.Cut(entry, "=")
	if found && !isURL(key) {
		return key, file
	}
	return path.Base(entry), entry
}
