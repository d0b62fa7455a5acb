package source

import (
	"bytes"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	hashComment  = regexp.MustCompile(`^\s*(#($|[^!@])|$)`)
	slashComment = regexp.MustCompile(`^\s*(//|$)`)
	hclComment   = regexp.MustCompile(`^\s*(#|//|$)`)
	// A line like a comment may lie in a template or a long string. With any of these, it can act there.
	// The last ones end a line for YAML, and so end the comment.
	activeText = regexp.MustCompile("[\"`$]|\\{[{%]|\\\\\\(|\\*/|\r[^\n]|[\u0085\u2028\u2029]")
	// In a template's source, even a comment can act. An expression that starts with a fixed text is far quicker than a choice.
	yamlTemplateSigns = []*regexp.Regexp{
		regexp.MustCompile(`\{[{%]`), regexp.MustCompile(`#@`), regexp.MustCompile(`\$\{[^}]*\s`), regexp.MustCompile(`%\{[^}]*\s`),
	}

	commentLines = map[string]*regexp.Regexp{
		".tf": hclComment, ".tofu": hclComment, ".tfvars": hclComment, ".hcl": hclComment, ".jsonnet": hclComment, ".libsonnet": hclComment,
		".cue": slashComment, ".pkl": slashComment, ".ts": slashComment, ".js": slashComment, ".go": slashComment,
		".sh": hashComment, ".bash": hashComment, ".py": hashComment, ".k": hashComment,
		".yaml": hashComment, ".yml": hashComment, ".gotmpl": hashComment,
	}
)

// IsYAML goes by a file's name.
func IsYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

// WithoutComments leaves out the comments and blank lines of a file, where its name tells its language.
func WithoutComments(name string, text []byte) []byte {
	isInText := func(sign *regexp.Regexp) bool { return sign.Match(text) }
	if IsYAML(name) && !slices.ContainsFunc(yamlTemplateSigns, isInText) {
		if plain, err := yamlWithoutComments(text); err == nil {
			return plain
		}
	}
	comment := commentLines[path.Ext(name)]
	if comment == nil {
		return text
	}
	var kept bytes.Buffer
	for line := range strings.Lines(string(text)) {
		if !comment.MatchString(line) || activeText.MatchString(line) {
			kept.WriteString(line)
		}
	}
	return kept.Bytes()
}

func yamlWithoutComments(text []byte) ([]byte, error) {
	var plain bytes.Buffer
	encoder := yaml.NewEncoder(&plain)
	encoder.SetIndent(2)
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return plain.Bytes(), nil
		}
		if err == nil {
			dropComments(&document)
			err = encoder.Encode(&document)
		}
		if err != nil {
			return nil, err
		}
	}
}

func dropComments(node *yaml.Node) {
	node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	for _, child := range node.Content {
		dropComments(child)
	}
}
