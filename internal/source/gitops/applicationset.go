package gitops

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gobwas/glob"
	"sigs.k8s.io/yaml"

	"secret-audit/internal/source"
)

type applicationSetSpec struct {
	Generators    []jsontext.Value `json:"generators"`
	Template      map[string]any   `json:"template"`
	GoTemplate    bool             `json:"goTemplate"`
	TemplatePatch string           `json:"templatePatch"`
}

type generator struct {
	List *struct {
		Elements     []row    `json:"elements"`
		ElementsYAML string   `json:"elementsYaml"`
		Template     template `json:"template"`
	} `json:"list"`
	Git *struct {
		RepoURL     string         `json:"repoURL"`
		Directories []gitPattern   `json:"directories"`
		Files       []gitPattern   `json:"files"`
		Prefix      string         `json:"pathParamPrefix"`
		Values      map[string]any `json:"values"`
		Template    template       `json:"template"`
	} `json:"git"`
	Matrix *struct {
		Generators []jsontext.Value `json:"generators"`
		Template   template         `json:"template"`
	} `json:"matrix"`
	Selector *struct{} `json:"selector"`
}

// template is a generator's own, which is only looked at for being there.
type template map[string]any

type gitPattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

// row is the parameters of one Application. Their shape is the user's.
type row = map[string]any

var errNotComputed = errors.New("one of its generators needs a cluster or a service, or uses merge, selector or a template of its own")

// set is an ApplicationSet that is being expanded.
type set struct {
	*Queue
	*object
	applicationSetSpec
}

func (q *Queue) applicationSet(ctx context.Context, o *object) {
	s := &set{Queue: q, object: o}
	if !o.decode(&s.applicationSetSpec) {
		return
	}
	var made source.Batch
	for _, written := range s.Generators {
		rows, err := s.rows(ctx, written, 0)
		var filled []any
		if err == nil {
			filled, err = s.fill(ctx, s.Template, rows)
		}
		if err != nil {
			o.gap(err.Error(), pipeHint, o.inputs())
		}
		for _, one := range filled {
			application, _ := one.(map[string]any)
			maps.Copy(application, map[string]any{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"})
			deliver(application, below{o.Origin, source.Path{"spec", "template"}}, o.Namespace, &made)
		}
	}
	if s.TemplatePatch != "" {
		o.gap("its Applications were rendered without its templatePatch", pipeHint, o.inputs())
	}
	q.admit(o.scope, &made)
}

// fill makes a copy of a template for each row.
func (s *set) fill(ctx context.Context, template map[string]any, rows []row) ([]any, error) {
	if len(template) == 0 {
		return nil, errors.New("it has no template")
	}
	request := fillRequest{GoTemplate: s.GoTemplate}
	request.Template, _ = json.Marshal(template) // Both were decoded from JSON.
	request.Rows, _ = json.Marshal(rows)
	reply, _, err := Job.Run(ctx, s.Worker, s.Tree.FS, request)
	var filled []any
	if err != nil || reply.Failed || json.Unmarshal(reply.Filled, &filled, lenient) != nil {
		return nil, errors.New("its template fails")
	}
	return filled, nil
}

func (s *set) rows(ctx context.Context, written jsontext.Value, depth int) ([]row, error) {
	var g generator
	switch {
	case json.Unmarshal(written, &g, lenient) != nil, g.Selector != nil:
	case g.List != nil && len(g.List.Template) == 0:
		var more []row
		if yaml.Unmarshal([]byte(g.List.ElementsYAML), &more) == nil {
			return append(g.List.Elements, more...), nil
		}
	case g.Git != nil && len(g.Git.Template) == 0:
		return s.gitRows(&g)
	case g.Matrix != nil && len(g.Matrix.Template) == 0 && len(g.Matrix.Generators) == 2 && depth < 2:
		return s.matrix(ctx, g.Matrix.Generators, depth+1)
	}
	return nil, errNotComputed
}

// matrix fills the second generator with each row of the first, whose parameters win.
func (s *set) matrix(ctx context.Context, pair []jsontext.Value, depth int) ([]row, error) {
	firsts, err := s.rows(ctx, pair[0], depth)
	var second map[string]any
	if err != nil || json.Unmarshal(pair[1], &second, lenient) != nil {
		return nil, errNotComputed
	}
	seconds, err := s.fill(ctx, second, firsts)
	var all []row
	for i := 0; i < len(seconds) && err == nil; i++ {
		written, _ := json.Marshal(seconds[i]) // It was decoded from JSON.
		var rows []row
		rows, err = s.rows(ctx, written, depth)
		for _, one := range rows {
			maps.Copy(one, firsts[i])
			all = append(all, one)
		}
		if len(all) > mostFollowed {
			err = errors.New("its matrix passes the limit of 20,000 rows")
		}
	}
	return all, err
}

func (s *set) gitRows(g *generator) ([]row, error) {
	ours, sure := s.whose(g.Git.RepoURL)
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

func (s *set) walkRows(root string, g *generator) []row {
	var rows []row
	s.walk(root, func(name string, entry fs.DirEntry) bool {
		within := strings.TrimPrefix(name, root+"/")
		switch {
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return false
		case entry.IsDir() && matches(g.Git.Directories, within, '/'):
			rows = append(rows, s.withPath(row{}, g, within, ""))
		case !entry.IsDir() && matches(g.Git.Files, within):
			for _, one := range s.fileRows(name) {
				rows = append(rows, s.withPath(one, g, path.Dir(within), entry.Name()))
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

func (s *set) fileRows(name string) []row {
	text, _ := source.ReadText(s.Tree.FS, name) // The walk of the repository reports that.
	var list []row
	if yaml.Unmarshal(text, &list) == nil && len(list) > 0 {
		return slices.DeleteFunc(list, func(one row) bool { return one == nil })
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

func (s *set) withPath(one row, g *generator, dir, file string) row {
	parameters := row{"path": dir, "basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir)), "segments": strings.Split(dir, "/")}
	if file != "" {
		parameters["filename"] = file
		parameters["filenameNormalized"] = normalize(file)
	}
	if g.Git.Prefix == "" {
		one["path"] = parameters
	} else {
		one[g.Git.Prefix] = row{"path": parameters}
	}
	if g.Git.Values != nil {
		one["values"] = g.Git.Values
	}
	return one
}
