package flux

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/cache"
	"secret-audit/internal/util/laxjson"
)

// ignoreRules tell the files that Flux leaves out of a source's artifact.
type ignoreRules struct {
	folder gitops.Folder
	// inSpec are the patterns of the source's spec.ignore, which come after those of the .sourceignore files.
	inSpec []gitignore.Pattern
	// inFolder holds the patterns of the files that apply in each folder that has been asked about.
	inFolder cache.Map[string, []gitignore.Pattern]
}

// newIgnoreRules takes nil for a source that is not defined.
func newIgnoreRules(from *gitops.Object, folder gitops.Folder) *ignoreRules {
	var spec struct {
		Ignore string `json:"ignore"`
	}
	if from != nil {
		_ = laxjson.Unmarshal(from.Spec, &spec) // What cannot be read leaves nothing out.
	}
	inSpec := sourceignore.ReadPatterns(strings.NewReader(spec.Ignore), segments(folder.Root))
	return &ignoreRules{folder: folder, inSpec: inSpec}
}

func (r *ignoreRules) ignore(name string) bool {
	patterns := append(r.patterns(path.Dir(name)), r.inSpec...)
	if len(patterns) == 0 { // Flux's own list holds only while the user has none.
		patterns = sourceignore.DefaultPatterns(segments(r.folder.Root))
	}
	return sourceignore.NewMatcher(patterns).Match(segments(name), false)
}

func (r *ignoreRules) patterns(dir string) []gitignore.Pattern {
	return r.inFolder.Of(dir, func() (patterns []gitignore.Pattern) {
		if dir != r.folder.Root && dir != "." {
			patterns = r.patterns(path.Dir(dir))
		}
		text := r.folder.Tree.Text(path.Join(dir, sourceignore.IgnoreFile))
		own := sourceignore.ReadPatterns(bytes.NewReader(text), segments(dir))
		return slices.Clip(append(patterns, own...))
	})
}

func segments(name string) []string {
	if name == "." {
		return nil
	}
	return strings.Split(name, "/")
}
