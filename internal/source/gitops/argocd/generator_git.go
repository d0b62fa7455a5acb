package argocd

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/source"
	"secret-audit/internal/source/fetch"
	"secret-audit/internal/source/gitops"
	"secret-audit/internal/source/repo"
)

type gitGenerator struct {
	RepoURL     string         `json:"repoURL"`
	Revision    string         `json:"revision"`
	Directories []gitPattern   `json:"directories"`
	Files       []gitPattern   `json:"files"`
	Prefix      string         `json:"pathParamPrefix"`
	Values      map[string]any `json:"values"`
	Template    template       `json:"template"`
}

type gitPattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

func (s *applicationSet) gitRows(ctx context.Context, g *gitGenerator) ([]row, error) {
	git := gitops.GitSource{Git: fetch.Git{URL: g.RepoURL, Revision: g.Revision}, DefinedBy: s.Object, Field: source.Path{"spec", "generators"}}
	folder, failure := s.Checkout(ctx, git, ".")
	if failure != nil {
		return nil, failureError{failure}
	}
	if _, sure := s.IsThisRepository(g.RepoURL); sure || !slices.Contains(s.Roots, folder.Root) {
		return s.walkRows(folder.Root, g), nil
	}
	// Only a match shows that an address which cannot be compared is this repository's.
	for _, root := range s.Roots {
		if rows := s.walkRows(root, g); len(rows) > 0 {
			return rows, nil
		}
	}
	return nil, errors.New("its generator matches nothing in this repository")
}

func (s *applicationSet) walkRows(root string, g *gitGenerator) []row {
	var rows []row
	s.Tree.Walk(root, func(name string, entry fs.DirEntry) bool {
		within := strings.TrimPrefix(name, root+"/")
		isHidden := strings.Contains("/"+within, "/.")
		switch {
		case entry.IsDir() && isHidden:
			return len(g.Files) > 0 // Only the directories generator passes over such folders.
		case entry.IsDir() && selects(g.Directories, within, matchesDirectory):
			rows = append(rows, g.withPath(row{}, within, ""))
		// The controller's switch between the two dialects is seldom in the repository, so a file counts in either.
		case !entry.IsDir() && (selects(g.Files, within, matchesPathspec) || selects(g.Files, within, matchesDoublestar)):
			for _, one := range fileRows(s.Tree.Text(name)) {
				rows = append(rows, g.withPath(one, path.Dir(within), entry.Name()))
			}
		}
		return true
	})
	return rows
}

// selects lets an exclusion win.
func selects(patterns []gitPattern, name string, matches func(pattern, name string) bool) bool {
	found := false
	for _, p := range patterns {
		if !matches(p.Path, name) {
			continue
		}
		if p.Exclude {
			return false
		}
		found = true
	}
	return found
}

func matchesDirectory(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // A broken pattern matches nothing.
	return matched
}

// asPathspec hides slashes from path.Match, so that wildcards cross them, and respells git's negated class.
var asPathspec = strings.NewReplacer("/", "\x00", "[!", "[^")

// matchesPathspec matches as `git ls-files` does, which is Argo CD's default. A folder's name matches all that is in it.
func matchesPathspec(pattern, name string) bool {
	clean := path.Clean(pattern)
	if pattern != "" && repo.Under(clean, name) {
		return true
	}
	isFolder := strings.HasSuffix(pattern, "/")
	return !isFolder && matchesDirectory(asPathspec.Replace(clean), strings.ReplaceAll(name, "/", "\x00"))
}

func matchesDoublestar(pattern, name string) bool {
	matched, _ := doublestar.Match(path.Join(".", pattern), name) // A broken pattern matches nothing.
	return matched
}

func fileRows(text []byte) []row {
	var list []row
	if yaml.Unmarshal(text, &list) == nil && list != nil {
		return slices.DeleteFunc(list, isNull)
	}
	one := row{}
	if yaml.Unmarshal(text, &one) != nil || one == nil {
		return []row{{}}
	}
	return []row{one}
}

func (g *gitGenerator) withPath(one row, dir, file string) row {
	parameters := row{"path": dir, "basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir)), "segments": strings.Split(dir, "/")}
	if file != "" {
		parameters["filename"] = file
		parameters["filenameNormalized"] = normalize(file)
	}
	if g.Prefix == "" {
		one["path"] = parameters
	} else {
		one[g.Prefix] = row{"path": parameters}
	}
	return one
}
