package named

import (
	"bytes"
	"crypto/sha256"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/util/cache"
)

var (
	// contentKeys hold what is deployed, in which a path is one in a container or of a URL.
	contentKeys = []string{"values", "valuesObject", "patches", "postRenderers", "postBuild", "metadata", "destination", "selector"}
	// Below openKeys, the user picks the keys, and any of them may hold a path.
	openKeys = []string{"generators", "plugin", "inputs"}
	// folderKeys and fileKeys hold a path even where it is one word.
	folderKeys = []string{"path", "libs", "components"}
	fileKeys   = []string{"valueFiles", "valuesFiles"}
	// Such as {{path}} and {{ .path.path }}.
	directoryAction = regexp.MustCompile(`\{\{[^}]*\bpath\b`)
	// Such as Argo CD's $values/ and Flux's @repo/, which stand for the root of a source.
	sourceAlias = regexp.MustCompile(`^[$@][a-z][\w-]*/`)
)

// place is what the fields around a text of a spec say of it.
type place struct {
	key string
	// dir is the path of the source that the text is part of, as a pattern.
	dir string
	// elsewhere is set in a source that is a remote chart, or another repository.
	elsewhere bool
	open      bool
}

// Spec adds what the fields of a deployer name. isElsewhere reports whether an address is surely another repository's.
func (s *Search) Spec(text []byte, isElsewhere func(address string) bool) {
	type key source.Digest
	root := cache.Once(s.Tree.Parsed, key(sha256.Sum256(text)), func() *yaml.Node { return manifest.ParseTree("", text).Root })
	if root == nil {
		return
	}
	known := generatorValues(manifest.Field(root, "spec", "generators"))
	var visit func(node *yaml.Node, at place)
	visit = func(node *yaml.Node, at place) {
		switch node.Kind {
		case yaml.ScalarNode:
			s.field(known.fill(node.Value), at)
		case yaml.MappingNode:
			if address := manifest.Text(node, "repoURL"); address != "" {
				at.dir = string(patternOf(known.fill(manifest.Text(node, "path"))))
				at.elsewhere = isElsewhere(address) || at.dir == "" && manifest.Text(node, "chart") != ""
			}
			if manifest.Text(node, "repoURL") != "" && !at.elsewhere && isAnyFolder(manifest.Text(node, "path"), at.dir, text) {
				s.charts()
			}
			// Only a plugin makes the whole repository an input. Elsewhere, that path is most often another source's root.
			if manifest.Field(node, "plugin") != nil && !at.elsewhere && at.dir != "" && path.Clean(at.dir) == "." {
				s.fromRoots(".")
			}
			for pair := range slices.Chunk(node.Content, 2) {
				below := at
				below.key = pair[0].Value
				below.open = below.key != "template" && (at.open || slices.Contains(openKeys, below.key))
				if at.open || !slices.Contains(contentKeys, below.key) {
					visit(pair[1], below)
				}
			}
		default:
			for _, item := range node.Content {
				visit(item, at)
			}
		}
	}
	visit(root, place{})
}

// isAnyFolder reports whether a source's path may be any folder. One that a generator of directories gives is among those that it names.
func isAnyFolder(written, asPattern string, spec []byte) bool {
	isListed := directoryAction.MatchString(written) && bytes.Contains(spec, []byte("directories:"))
	return strings.Contains(asPattern, anyText) && pattern(asPattern).saysNothing() && !isListed
}

// charts adds every chart. Manifests and kustomizations are judged whoever deploys them.
func (s *Search) charts() {
	for _, root := range s.roots() {
		for _, name := range s.listing(root) {
			if path.Base(name) == "Chart.yaml" {
				s.add(pattern(path.Dir(name)))
			}
		}
	}
}

func (s *Search) field(written string, at place) {
	rest := sourceAlias.ReplaceAllString(written, "")
	p := patternOf(rest)
	isFile := slices.Contains(fileKeys, at.key)
	if isFile && p.saysNothing() {
		p += ".yaml"
	}
	isPath := isFile || slices.Contains(folderKeys, at.key) || strings.Contains(rest, "/") || dataFile.MatchString(rest)
	switch {
	case strings.ContainsAny(string(p), " \n"): // It is a template of fields, or a plugin's arguments.
		for _, one := range word.FindAllString(strings.ReplaceAll(variable.ReplaceAllString(written, anyText), "\n", " "), -1) {
			if !path.IsAbs(one) {
				s.field(one, place{dir: at.dir, elsewhere: at.elsewhere})
			}
		}
	case p.saysNothing() || strings.Contains(rest, "://") || strings.HasSuffix(at.key, "URL"):
	case rest != written:
		s.fromRoots(p)
	case at.elsewhere || !isPath:
	case path.IsAbs(rest) || at.dir == "" || string(p) == at.dir:
		s.fromRoots(p)
	default:
		s.fromRoots(p.from(at.dir))
		if !isFile {
			s.fromRoots(p)
		}
	}
}

func (s *Search) fromRoots(p pattern) {
	for _, root := range s.roots() {
		s.add(pattern(path.Join(root, string(p))))
	}
}
