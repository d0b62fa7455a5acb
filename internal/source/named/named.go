// Package named finds the files that a deployer or a program names, where it is not rendered. They are the inputs of
// its gap. Nothing is evaluated: an action or a variable in a path stands for any text.
package named

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/lists"
)

// Finder searches one tree. It is not safe for concurrent use.
type Finder struct {
	Tree repo.Tree
	// Roots are the folders that may be the repository's root.
	Roots []string
	// Excluded reports whether the settings leave out a path, and Built whether a kustomization answers for a file.
	Excluded, Built func(name string) bool
	// Taken is told of each file that something deploys, by the name that reports show.
	Taken func(shown string)

	listings cache.Map[string, []string]
	ignored  cache.Map[string, bool]
	leftOut  cache.Map[string, bool]
	judged   cache.Map[string, bool]
	// The searches of one tree mostly come upon the same files, so these hold what each pattern and file has given.
	matches  cache.Map[matchKey, []match]
	leads    cache.Map[string, []pattern]
	contents cache.Map[string, source.Content]
}

// Search gathers what one deployer or program names, directly or through the files that it names.
type Search struct {
	*Finder
	// Applies is set for commands. They apply a manifest as it is, so that even one which they name outright is judged without them.
	Applies bool
	// WithCode is set where a folder may be handed to any program, so that its code counts too.
	WithCode bool
	// Releases are the names and namespaces of a helmfile's releases. A * among them stands for any.
	Releases []string

	visited map[string]bool
	found   []string
}

// Found lists the files so far.
func (s *Search) Found() []string { return lists.SortedSet(s.found) }

// AddTo adds the files to a gap's inputs. Their paths count, since a variable may tell them apart.
func (s *Search) AddTo(in *source.Inputs) *source.Inputs {
	for _, name := range s.Found() {
		shown := s.Tree.Show(name)
		s.Taken(shown)
		in.Of(shown).Exact(shown).Content(s.contents.Of(name, func() source.Content { return s.Tree.Content(name) }))
	}
	return in.Of("")
}

// add takes the files that a pattern matches, and those in the folders that it matches. It reports whether there are any.
func (s *Search) add(p pattern) (matched bool) {
	key := matchKey{pattern: p, releases: strings.Join(s.Releases, " ")}
	matches := s.matches.Of(key, func() []match { return s.match(p) })
	for _, m := range matches {
		s.take(m.name, m.outright)
	}
	return len(matches) > 0
}

type matchKey struct {
	pattern  pattern
	releases string
}

// match is a file that a pattern names. outright is false for one that merely lies in a folder that it names.
type match struct {
	name     string
	outright bool
}

func (s *Search) match(p pattern) []match {
	dir, isLiteral := p.fixedPart()
	if !fs.ValidPath(dir) || !isLiteral && !s.isWithinRoots(dir) {
		return nil
	}
	if isLiteral && s.Tree.IsFile(dir) {
		return []match{{name: s.Tree.Real(dir), outright: true}}
	}
	if !s.Tree.IsDir(dir) {
		return nil
	}
	var matches []match
	expression := p.expression(s.Releases)
	for _, name := range s.listing(dir) {
		groups := expression.FindStringSubmatch(name)
		if groups == nil || IsHousekeeping(name) && !IsHousekeeping(string(p)) {
			continue
		}
		isInFolder := groups[1] != ""
		matches = append(matches, match{name: name, outright: !isInFolder && p.spellsFileName()})
	}
	return matches
}

// take adds a file, and what it names. outright is false for one that merely lies in a folder that was named.
func (s *Search) take(name string, outright bool) {
	isUnrelated := repo.IsProse(name) || !outright && (isNamed(name, media) || !s.WithCode && isNamed(name, code))
	if isUnrelated || s.leftOut.Of(name, func() bool { return s.Excluded(name) || s.Ignores(name) }) {
		return
	}
	if isJudged := (!outright || s.Applies) && s.isJudged(name); !isJudged {
		s.found = append(s.found, name)
	}
	if s.visited == nil {
		s.visited = map[string]bool{}
	}
	if !s.visited[name] {
		s.visited[name] = true
		s.follow(name, outright)
	}
}

// These are endings of files' names, and whole names.
var (
	media = strings.Fields(".rst .adoc .pdf .png .jpg .jpeg .gif .svg .ico .webp .gitignore .gitkeep license notice owners codeowners")
	code  = strings.Fields(`.go .mod .sum .py .rb .rs .java .kt .cs .php .js .jsx .ts .tsx .cjs .cts .mjs .mts .css .scss .htm .html .sh .sql
		package.json package-lock.json dockerfile containerfile makefile`)
)

func isNamed(name string, among []string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.Contains(among, base) || slices.Contains(among, path.Ext(base))
}

var (
	// These match at the top level of a manifest, and so not among a chart's extraObjects.
	// They start with a line break and not with ^, since a search for a fixed text is far quicker.
	objectKeys = []string{"\napiVersion:", "\nkind:", "\nmetadata:"}
	roleKind   = regexp.MustCompile(`\nkind:\s*["']?(Cluster)?Role(Binding)?\b`)
	// What a Role or a RoleBinding grants depends on the namespace that it is deployed to.
	placedRoleKind = regexp.MustCompile(`\nkind:\s*["']?Role(Binding)?\b`)
)

// isJudged reports whether a file is read and judged by itself, to the same effect whoever deploys it.
func (f *Finder) isJudged(name string) bool {
	return f.judged.Of(name, func() bool {
		text := append([]byte("\n"), f.Tree.Text(name)...)
		mayHoldRole := bytes.Contains(text, []byte("Role"))
		if mayHoldRole && (placedRoleKind.Match(text) || roleKind.Match(text) && hasVariable(text)) {
			return false
		}
		lacks := func(key string) bool { return !bytes.Contains(text, []byte(key)) }
		isManifest := source.IsYAML(name) && !strings.Contains(name, "templates/") && !slices.ContainsFunc(objectKeys, lacks)
		return isManifest || isKustomization(name) || f.Built(name)
	})
}

func isKustomization(name string) bool { return strings.HasPrefix(path.Base(name), "kustomization.y") }

// IsHousekeeping reports whether a path is hidden at the top of the repository, as the settings of CI and linters are.
func IsHousekeeping(name string) bool { return strings.HasPrefix(name, ".") && name != "." }

func (f *Finder) roots() []string {
	if len(f.Roots) == 0 {
		return []string{"."}
	}
	return f.Roots
}

// isWithinRoots keeps a pattern from searching a whole volume, which is the tree of a folder outside git.
func (f *Finder) isWithinRoots(dir string) bool {
	return slices.ContainsFunc(f.roots(), func(root string) bool { return repo.Under(root, dir) })
}

// listing has the files below a folder.
func (f *Finder) listing(dir string) []string {
	return f.listings.Of(dir, func() (names []string) {
		f.Tree.Walk(dir, func(name string, entry fs.DirEntry) bool {
			if entry.Type().IsRegular() || !entry.IsDir() && f.Tree.IsFile(name) {
				names = append(names, name)
			}
			return entry.Name() != "node_modules" && entry.Name() != ".terraform" && repo.MountOf(name) == ""
		})
		return names
	})
}

// Ignores reports whether git ignores a path. No commit holds such a file, so a gate would always find it changed.
func (f *Finder) Ignores(name string) bool {
	if name == "." || f.Tree.Git.Tracks(name) {
		return false
	}
	return f.ignored.Of(name, func() bool { return f.Ignores(path.Dir(name)) || f.Tree.Git.Ignores(name) })
}
