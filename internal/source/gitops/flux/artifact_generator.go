package flux

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"secret-audit/internal/source/gitops"
	"secret-audit/internal/util/laxjson"
)

type artifactGeneratorSpec struct {
	Sources []struct {
		gitops.Reference `json:",embed"`
		Alias            string `json:"alias"`
	} `json:"sources"`
	PathPattern string         `json:"pathPattern"`
	Artifacts   []artifactSpec `json:"artifacts"`
}

type artifactSpec struct {
	Name string          `json:"name"`
	Copy []copyOperation `json:"copy"`
}

type copyOperation struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	Exclude  []string `json:"exclude"`
	Strategy string   `json:"strategy"`
}

// generator is an ArtifactGenerator with its spec.
type generator struct {
	*gitops.Object
	spec artifactGeneratorSpec
}

func readGenerator(o *gitops.Object) generator {
	g := generator{Object: o}
	_ = laxjson.Unmarshal(o.Spec, &g.spec) // What cannot be read makes no artifact.
	return g
}

// Such as {app}, which a pathPattern captures.
var placeholder = regexp.MustCompile(`\{\w+\}`)

// generatorOf gives the ArtifactGenerator that makes the source which o names, or nil.
// One that has the very name wins over one whose pathPattern may give it.
func generatorOf(o *gitops.Object, ref gitops.Reference) (found *gitops.Object) {
	if ref.Kind != externalArtifact {
		return nil
	}
	namespace := cmp.Or(ref.Namespace, o.Namespace)
	for _, candidate := range o.FindAll(artifactGenerator) {
		if namespace != "" && candidate.Namespace != "" && candidate.Namespace != namespace {
			continue
		}
		for _, artifact := range readGenerator(candidate).spec.Artifacts {
			if artifact.Name == ref.Name {
				return candidate
			}
			if mayGive, _ := path.Match(placeholder.ReplaceAllString(artifact.Name, "*"), ref.Name); mayGive {
				found = cmp.Or(found, candidate)
			}
		}
	}
	return found
}

// locate finds @ALIAS/PATTERN: the folder before the pattern's first wildcard or its last segment, and the rest of it.
func (g generator) locate(ctx context.Context, written string) (gitops.Folder, string, *gitops.Failure) {
	alias, pattern, _ := strings.Cut(strings.TrimPrefix(written, "@"), "/")
	dir, rest := doublestar.SplitPattern(path.Clean(pattern))
	for _, from := range g.spec.Sources {
		if from.Alias == alias && from.Kind != externalArtifact {
			folder, failure := folderInSource(ctx, g.Object, from.Reference, dir)
			return folder, rest, failure
		}
	}
	return gitops.Folder{}, "", errNoCopy
}

var errNoCopy = &gitops.Failure{Why: "its source is an artifact that is not a copy of a folder here"}

// operations are those that make an artifact, with the captures of a pathPattern filled in.
func (g generator) operations(ctx context.Context, name string) []copyOperation {
	fillers := []*strings.Replacer{strings.NewReplacer()}
	if g.spec.PathPattern != "" {
		fillers = g.captures(ctx)
	}
	for _, artifact := range g.spec.Artifacts {
		for _, filler := range fillers {
			if !strings.EqualFold(filler.Replace(artifact.Name), name) {
				continue
			}
			operations := slices.Clone(artifact.Copy)
			for i, operation := range operations {
				operations[i].From = filler.Replace(operation.From)
				operations[i].To = filler.Replace(operation.To)
			}
			return operations
		}
	}
	return nil
}

// captures gives, for each folder that the pathPattern matches, what fills in its placeholders.
func (g generator) captures(ctx context.Context) (fillers []*strings.Replacer) {
	folder, rest, failure := g.locate(ctx, placeholder.ReplaceAllString(g.spec.PathPattern, "*"))
	if failure != nil {
		return nil
	}
	names := placeholder.FindAllString(g.spec.PathPattern, -1)
	_, pattern, _ := strings.Cut(path.Clean(g.spec.PathPattern), "/")
	literals := placeholder.Split(pattern, -1)
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	capturing, err := regexp.Compile("^/" + strings.Join(literals, "([^/]+)") + "$")
	matches, _ := folder.Glob(rest) // With no match there is no artifact, which is a gap.
	for _, match := range matches {
		if err != nil || capturing.NumSubexp() != len(names) || !capturing.MatchString(match) {
			continue
		}
		var pairs []string
		for i, value := range capturing.FindStringSubmatch(match)[1:] {
			pairs = append(pairs, names[i], value)
		}
		fillers = append(fillers, strings.NewReplacer(pairs...))
	}
	return fillers
}

// copied is a file or a folder that an operation copies.
type copied struct {
	copyOperation
	// source has the original as its Dir, though that may be a file. to is its path in the artifact.
	source gitops.Folder
	to     string
}

// copies lists what an operation copies. As with cp, DIR/** gives a folder's content and DIR the folder itself.
// Any other pattern keeps the whole path of each match.
func (g generator) copies(ctx context.Context, operation copyOperation) ([]copied, *gitops.Failure) {
	folder, rest, failure := g.locate(ctx, operation.From)
	if failure != nil {
		return nil, failure
	}
	to := operation.destination()
	one := func(name, to string) copied {
		original := folder
		original.Dir = folder.File(name)
		return copied{copyOperation: operation, source: original, to: to}
	}
	isPattern := strings.ContainsAny(rest, "*?[]")
	switch {
	case rest == "**":
		return []copied{one(".", to)}, nil
	case !isPattern && (strings.HasSuffix(operation.To, "/") || folder.Tree.IsDir(folder.File(rest))):
		return []copied{one(rest, path.Join(to, rest))}, nil
	case !isPattern:
		return []copied{one(rest, to)}, nil
	}
	if operation.Strategy != "Extract" {
		rest = strings.ReplaceAll(rest, "**", "*")
	}
	matches, failure := folder.Glob(rest)
	var all []copied
	for _, match := range matches {
		all = append(all, one(match, path.Join(to, match)))
	}
	return all, failure
}

func (c copyOperation) destination() string {
	return path.Join(".", strings.TrimPrefix(c.To, "@artifact"))
}

func (c copied) isWholeFolder() bool {
	return c.Strategy != "Extract" && c.source.Tree.IsDir(c.source.Dir)
}

// at is the original of a path of the artifact, which lies at or below c.to.
func (c copied) at(name string) gitops.Folder {
	original := c.source
	original.Dir = original.Tree.Real(path.Join(original.Dir, strings.TrimPrefix(name+"/", c.to+"/")))
	return original
}

// excludesManifest reports whether the operation may leave out a YAML file of a folder.
func (c copied) excludesManifest(folder gitops.Folder) (found bool) {
	if len(c.Exclude) == 0 {
		return false
	}
	folder.Tree.Walk(folder.Dir, func(name string, _ fs.DirEntry) bool {
		isYAML := path.Ext(name) == ".yaml" || path.Ext(name) == ".yml"
		found = found || isYAML && slices.ContainsFunc(c.Exclude, func(pattern string) bool {
			return doublestar.MatchUnvalidated(path.Join("**", pattern, "**"), name)
		})
		return !found
	})
	return found
}
