package tree

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/cache"
)

const (
	// Such as rbac.yaml.j2 and rbac.tpl.
	templateEnding = `\.(j2|jinja2?|tpl|tmpl|gotmpl|gotpl|template|templ|tftpl|erb|ejs|in|envsubst|mustache|hbs|ftl|liquid)$`
	// Such as helmfile.yaml, helmfile-prod.yaml.gotmpl and helmfile.d/10-db.yaml.
	helmfileName = `(^|/)(helmfile\.d/[^/]+|[^/]*helmfile[^/]*)\.ya?ml(\.gotmpl)?$`
)

var (
	templateFile = regexp.MustCompile(`(?i)` + templateEnding)
	helmfile     = regexp.MustCompile(helmfileName)
	// A workflow may have the name of a helmfile, and has none of its keys.
	helmfileKey = regexp.MustCompile(`(?m)(^|^\{.*)["']?(releases|helmfiles|bases)["']?\s*:`)
	// Such as `import 'k.libsonnet'`, after which a program need not spell out any apiVersion.
	kubernetesLibrary = regexp.MustCompile(`import\s*["'][^"']*(\bk\.libsonnet|k8s|kube|ksonnet|tanka)`)
)

func isHelmfile(name string) bool { return helmfile.MatchString(name) }

func isJsonnet(name string) bool { return path.Ext(name) == ".jsonnet" }

// isProgram reports whether a file's name says that a program would turn it into something else. README.md.gotmpl is plainly no manifest.
func isProgram(name string) bool {
	result := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return isHelmfile(name) || isJsonnet(name) || templateFile.MatchString(name) && !unrelated.MatchString(result)
}

// programs makes a gap of each file that shows a sign of giving objects. None is ever run.
func (r *Reader) programs(names []string) {
	named := &references{Reader: r}
	for _, name := range names {
		r.mark(noted, name)
		text := r.Tree.Text(name)
		switch {
		case isHelmfile(name) && helmfileKey.Match(text):
			r.gap(name, "it is a helmfile, and nothing is run", "pipe the output of `helmfile template` to `-f -`", named.inputs(name))
		case isJsonnet(name):
			if !r.isVendoredJsonnet(name) && slices.ContainsFunc(named.from(name), r.showsKubernetes) {
				r.gap(name, "it is jsonnet, and nothing is run", "pipe what it renders to `-f -`", named.inputs(name))
			}
		case templateFile.MatchString(name) && manifest.LooksLikeObject(text):
			r.gap(name, "it is a template of a manifest, and nothing is run", "pipe what it renders to `-f -`", new(source.Inputs).Text(text))
		}
	}
}

func (r *Reader) showsKubernetes(name string) bool {
	text := r.Tree.Text(name)
	return !strings.HasPrefix(path.Base(name), "jsonnetfile.") && (bytes.Contains(text, []byte("apiVersion")) || kubernetesLibrary.Match(text))
}

// isVendoredJsonnet reports whether a file is one of the examples and tests that come with a library.
func (r *Reader) isVendoredJsonnet(name string) bool {
	project, _, isVendored := strings.Cut("/"+name, "/vendor/")
	return isVendored && r.Tree.IsFile(path.Join(".", project, "jsonnetfile.json"))
}

// references finds the files that a program names. Nothing is evaluated, so any word that leads to one counts.
type references struct {
	*Reader
	known cache.Map[string, []string]
	// ignored holds what git said of each folder of libraries. One that it ignores is in no commit.
	ignored cache.Map[string, bool]
}

// from lists a program and all that it names, directly or not.
func (n *references) from(program string) []string {
	found, seen := []string{program}, map[string]bool{program: true}
	for i := 0; i < len(found); i++ {
		for _, name := range n.namedIn(found[i]) {
			if !seen[name] {
				seen[name] = true
				found = append(found, name)
			}
		}
	}
	return found
}

func (n *references) inputs(program string) *source.Inputs {
	var in source.Inputs
	for _, name := range n.from(program) {
		n.Tree.AddTo(&in, name)
	}
	return &in
}

var (
	jsonnetImport = regexp.MustCompile(`\bimport(?:str|bin)?\s*@?["']([^"']+)`)
	action        = regexp.MustCompile(`\{\{.*?\}\}`)
	pathLike      = regexp.MustCompile(`[\w.*/-]*[./][\w.*/-]+`)
)

func (n *references) namedIn(name string) []string {
	return n.known.Of(name, func() []string {
		switch {
		case isJsonnet(name) || path.Ext(name) == ".libsonnet":
			return n.imports(name)
		case isManifest(name) || templateFile.MatchString(name):
			return n.paths(name)
		}
		return nil
	})
}

// imports looks beside the file, and then where Tanka and jsonnet-bundler keep libraries. For those, the lock file stands too.
func (n *references) imports(name string) []string {
	var found []string
	search := []string{path.Dir(name)}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		if n.Tree.IsFile(path.Join(dir, "jsonnetfile.json")) {
			search = append(search, dir, path.Join(dir, "lib"))
			found = append(found, path.Join(dir, "jsonnetfile.json"), path.Join(dir, "jsonnetfile.lock.json"))
			if n.Tree.IsDir(path.Join(dir, "vendor")) && !n.ignores(path.Join(dir, "vendor")) {
				search = append(search, path.Join(dir, "vendor"))
			}
		}
	}
	for _, match := range jsonnetImport.FindAllSubmatch(n.Tree.Text(name), -1) {
		at := slices.IndexFunc(search, func(dir string) bool { return n.Tree.IsFile(path.Join(dir, string(match[1]))) })
		if at >= 0 {
			found = append(found, n.Tree.Real(path.Join(search[at], string(match[1]))))
		}
	}
	return found
}

func (n *references) ignores(dir string) bool {
	return n.ignored.Of(dir, func() bool { return n.Tree.Git.Ignores(dir) })
}

// paths finds the values files and local charts of a helmfile. An action in a path may stand for anything: values/{{ .Environment.Name }}.yaml.
func (n *references) paths(name string) []string {
	text := n.Tree.Text(name)
	words := slices.Concat(pathLike.FindAll(text, -1), pathLike.FindAll(action.ReplaceAll(text, []byte("*")), -1))
	var found []string
	for _, word := range words {
		if len(bytes.Trim(word, "*./")) == 0 {
			continue
		}
		matches, _ := fs.Glob(n.Tree.FS, path.Join(path.Dir(name), string(word))) // A word with no brackets is a valid pattern.
		for _, match := range matches {
			if !repo.Under(match, name) && !repo.IsProse(match) {
				found = append(found, n.Tree.Real(match))
			}
		}
	}
	return found
}
