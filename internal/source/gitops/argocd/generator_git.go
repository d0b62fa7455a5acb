package argocd

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"sigs.k8s.io/yaml"
)

type gitGenerator struct {
	RepoURL     string         `json:"repoURL"`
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

func (s *applicationSet) gitRows(g *gitGenerator) ([]row, error) {
	ours, sure := s.IsThisRepository(g.RepoURL)
	if !ours {
		return nil, errors.New("its generator reads another repository, and nothing is fetched")
	}
	for _, root := range s.Roots {
		if rows := s.walkRows(root, g); len(rows) > 0 || sure {
			return rows, nil
		}
	}
	return nil, errors.New("its generator matches nothing in this repository")
}

func (s *applicationSet) walkRows(root string, g *gitGenerator) []row {
	var rows []row
	s.Tree.Walk(root, func(name string, entry fs.DirEntry) bool {
		within := strings.TrimPrefix(name, root+"/")
		switch {
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return false
		case entry.IsDir() && matches(g.Directories, within, '/'):
			rows = append(rows, g.withPath(row{}, within, ""))
		case !entry.IsDir() && matches(g.Files, within):
			for _, one := range fileRows(s.Tree.Text(name)) {
				rows = append(rows, g.withPath(one, path.Dir(within), entry.Name()))
			}
		}
		return true
	})
	return rows
}

// matches lets an exclusion win. A * stops only at the separators given.
func matches(patterns []gitPattern, name string, separators ...rune) bool {
	found := false
	for _, p := range patterns {
		if pattern, err := glob.Compile(p.Path, separators...); err == nil && pattern.Match(name) {
			if p.Exclude {
				return false
			}
			found = true
		}
	}
	return found
}

func fileRows(text []byte) []row {
	var list []row
	if yaml.Unmarshal(text, &list) == nil && len(list) > 0 {
		return slices.DeleteFunc(list, isNull)
	}
	one := row{}
	if yaml.Unmarshal(text, &one) != nil || one == nil {
		return []row{{}}
	}
	return []row{one}
}

var notInName = regexp.MustCompile(`[^a-z0-9.-]`)

func normalize(name string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(name), "-"), "-.")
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
	if g.Values != nil {
		one["values"] = g.Values
	}
	return one
}
