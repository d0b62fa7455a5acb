package gitops

import (
	"bytes"
	"path"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"
	"github.com/go-json-experiment/json"

	"secret-audit/internal/source"
	"secret-audit/internal/source/repo"
)

// ignored tells the files that Flux leaves out of a source's artifact.
type ignored struct {
	tree repo.Tree
	root string
	// own are the patterns of the source's spec.ignore, which come after those of the files.
	own []gitignore.Pattern
	// inFolder holds the patterns that apply in each folder that has been asked about.
	inFolder map[string][]gitignore.Pattern
}

// ignoredBy takes nil for a source that is not defined.
func (q *Queue) ignoredBy(from *object, at sourceFolder) *ignored {
	var spec struct {
		Ignore string `json:"ignore"`
	}
	if from != nil {
		_ = json.Unmarshal(from.Spec, &spec, lenient) // What cannot be read leaves nothing out.
	}
	i := &ignored{tree: q.treeOf(at), root: at.root, inFolder: map[string][]gitignore.Pattern{}}
	i.own = sourceignore.ReadPatterns(strings.NewReader(spec.Ignore), segments(at.root))
	return i
}

func (i *ignored) has(name string) bool {
	patterns := append(i.patterns(path.Dir(name)), i.own...)
	if len(patterns) == 0 { // Flux's own list holds only while the user has none.
		patterns = sourceignore.DefaultPatterns(segments(i.root))
	}
	return sourceignore.NewMatcher(patterns).Match(segments(name), false)
}

func (i *ignored) patterns(dir string) []gitignore.Pattern {
	patterns, known := i.inFolder[dir]
	if !known {
		if dir != i.root && dir != "." {
			patterns = i.patterns(path.Dir(dir))
		}
		text, _ := source.ReadText(i.tree.FS, path.Join(dir, sourceignore.IgnoreFile)) // Most folders have none.
		patterns = append(patterns, sourceignore.ReadPatterns(bytes.NewReader(text), segments(dir))...)
		i.inFolder[dir] = patterns
	}
	return patterns[:len(patterns):len(patterns)]
}

func segments(name string) []string {
	if name == "." {
		return nil
	}
	return strings.Split(name, "/")
}
