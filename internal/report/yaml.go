package report

import (
	"bytes"
	"cmp"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api"
	"secret-audit/internal/report/render"
)

func writeYAML(w io.Writer, doc api.Document, _ Options) error {
	return writeYAMLDocument(w, gathered(doc, api.Fold{}))
}

// writeYAMLDocument goes by the JSON names.
func writeYAMLDocument(w io.Writer, doc any) error {
	var text bytes.Buffer
	var root yaml.Node
	if err := cmp.Or(marshal(&text, doc), yaml.Unmarshal(text.Bytes(), &root)); err != nil {
		return err
	}
	loosen(&root)
	text.Reset()
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&root), encoder.Close()); err != nil {
		return err
	}
	_, err := escaping{w}.Write(text.Bytes())
	return err
}

// ambiguous matches what a YAML 1.1 reader, such as kubectl's, might not take for a string.
var ambiguous = regexp.MustCompile(`^(?i:[^a-z]|(y|n|yes|no|on|off)$)`)

// loosen drops JSON's brackets and quotes. Text with a control character keeps its quotes, inside which it can be escaped.
func loosen(n *yaml.Node) {
	if !strings.ContainsFunc(n.Value, render.Unsafe) && !ambiguous.MatchString(n.Value) {
		n.Style = 0
	}
	for _, child := range n.Content {
		loosen(child)
	}
}
