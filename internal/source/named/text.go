package named

import (
	"path"
	"regexp"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/util/lists"
)

var (
	word = regexp.MustCompile(`[\pL\d_.*/@+\x01-]*[./][\pL\d_.*/@+\x01-]+`)
	// Such as `"values/%s.yaml" .Release.Name`, with no other argument after it.
	formatOfRelease = regexp.MustCompile(`"[^"\n]*"(?:\s+\.Release\.Name(?:space)?)+\s*(?:\)|\||-?\}\})`)
	actionOfRelease = regexp.MustCompile("(?:\\{\\{\\s*`)?" + `\{\{-?\s*\.Release\.Name(?:space)?\s*-?\}\}` + "(?:`\\s*\\}\\})?")
	dataFile        = regexp.MustCompile(`\.(ya?ml|json|j2|t[fm]?pl|gotmpl|env)$`)
	// Such as helmfile-prod.yaml and helmfile.d/db.yaml.
	helmfileName    = regexp.MustCompile(`helmfile[^/]*(/[^/]+)?\.ya?ml$`)
	localDependency = regexp.MustCompile(`file://([^\s"',}]+)`)
	pathUpwards     = regexp.MustCompile(`(\.\./[\w./-]+)`)
	jsonnetImport   = regexp.MustCompile(`\bimport(?:str|bin)?\s*@?["']([^"']+)`)
)

// File adds a program's own file, and what it names.
func (s *Search) File(name string) { s.take(name, true) }

// Text adds what a text of a file names. Any word that leads to a file or a folder counts.
func (s *Search) Text(file string, text []byte) {
	written := formatOfRelease.ReplaceAllStringFunc(string(text), func(call string) string { return strings.ReplaceAll(call, "%s", releaseName) })
	written = actionOfRelease.ReplaceAllString(written, releaseName)
	words := word.FindAllString(variable.ReplaceAllString(written, anyText), -1)
	// An action may hold a path of its own, as {{ readFile "a.yaml" }} does.
	for _, action := range variable.FindAllString(written, -1) {
		words = append(words, word.FindAllString(variable.ReplaceAllString(action[2:], anyText), -1)...)
	}
	for _, one := range lists.SortedSet(words) {
		if p := patternOf(one); !p.saysNothing() && !path.IsAbs(one) {
			s.near(path.Dir(file), p)
		}
	}
}

// near looks for a path from a program's folder, and then from each folder above it, since nothing says where the program
// runs. A variable that leads the path most often stands for one of those, as ${path.module} does.
func (s *Search) near(dir string, p pattern) {
	rest, isLed := strings.CutPrefix(string(p), anyText+"/")
	for at := dir; ; at = path.Dir(at) {
		if s.add(pattern(rest).from(at)) {
			return
		}
		if at == "." {
			break
		}
	}
	if !dataFile.MatchString(rest) || strings.HasPrefix(rest, "..") {
		return
	}
	// Ansible looks in its role's templates and files, and a script may have changed its folder.
	below := pattern(anyText + "/" + rest)
	for _, at := range []string{dir, path.Dir(dir), "."} {
		isTooWide := at == "." && !isLed && !strings.Contains(rest, "/")
		if !isTooWide && s.add(below.from(at)) {
			return
		}
	}
}

// follow adds what a named file names in turn, where its kind of file can.
func (s *Search) follow(name string, outright bool) {
	switch {
	case path.Ext(name) == ".jsonnet" || path.Ext(name) == ".libsonnet":
		s.imports(name)
	case path.Base(name) == "Chart.yaml":
		s.addPathsIn(name, localDependency)
	case isKustomization(name):
		s.addPathsIn(name, pathUpwards)
	case path.Ext(name) == ".gotmpl", helmfileName.MatchString(name), outright && s.Releases != nil && source.IsYAML(name) && !s.isJudged(name):
		s.Text(name, source.WithoutComments(name, s.Tree.Text(name)))
	}
}

// addPathsIn adds the paths in a file, which start at its folder. The one group of the expression is a path.
func (s *Search) addPathsIn(name string, expression *regexp.Regexp) {
	leads := s.leads.Of(name, func() (found []pattern) {
		for _, groups := range expression.FindAllSubmatch(s.Tree.Text(name), -1) {
			found = append(found, pattern(groups[1]).from(path.Dir(name)))
		}
		return found
	})
	for _, p := range leads {
		s.add(p)
	}
}

// imports looks beside the file, and then where Tanka and jsonnet-bundler keep libraries. For those, the lock file stands too.
func (s *Search) imports(name string) {
	search := []string{path.Dir(name)}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		if s.Tree.IsFile(path.Join(dir, "jsonnetfile.json")) {
			search = append(search, dir, path.Join(dir, "lib"), path.Join(dir, "vendor"))
			for _, settings := range []string{"jsonnetfile.json", "jsonnetfile.lock.json", "chartfile.yaml"} {
				s.add(pattern(settings).from(dir))
			}
			s.add(pattern("spec.json").from(path.Dir(name))) // It gives the namespace of one of Tanka's environments.
		}
	}
	// Whatever runs the program may give it any folder of libraries.
	for _, root := range s.roots() {
		search = append(search, path.Join(root, anyText))
	}
	for _, match := range jsonnetImport.FindAllSubmatch(s.Tree.Text(name), -1) {
		for _, dir := range search {
			if s.add(pattern(match[1]).from(dir)) {
				break
			}
		}
	}
}
