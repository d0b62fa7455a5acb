package kustomize

import (
	"bytes"
	"crypto/sha256"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Kustomize gets each file of resources in a form that is quick to build, with an annotation of ours that says where
// each object is written. Kustomize's own origin annotation switches on a history of transformers, which it
// parses and writes again for every object at every step.

const fileAnnotation = "secret-audit.internal/file"

// form is how Kustomize gets a file. It ends the name that Kustomize asks for, since a generator may take the same file as it is written.
// No file has a NUL in its name, so none can pass for another.
type form string

const (
	asWritten form = ""
	annotated form = "\x00annotated"
	// abridged is annotated, and has verdicts in place of the schemas of CustomResourceDefinitions.
	abridged form = "\x00abridged"
)

func cutForm(name string) (string, form) {
	for _, as := range []form{annotated, abridged} {
		if file, found := strings.CutSuffix(name, string(as)); found {
			return file, as
		}
	}
	return name, asWritten
}

// withForm asks for each file among a layer's resources in a form.
func withForm(l *Layer, spec types.Kustomization, as form) types.Kustomization {
	spec.Resources = slices.Clone(spec.Resources)
	for i, entry := range spec.Resources {
		if !slices.Contains(l.Layers, path.Join(l.Dir, entry)) {
			spec.Resources[i] += string(as)
		}
	}
	return spec
}

// preparedFiles holds what the sandbox has prepared, since overlays share their bases. It does one job at a time.
type preparedFiles struct {
	known map[preparedKey][]byte
	size  int
}

type preparedKey struct {
	name string
	text [sha256.Size]byte
	as   form
}

var prepared preparedFiles

func (p *preparedFiles) get(name string, text []byte, as form) []byte {
	const budget = 32 << 20 // It counts towards each job's limit of memory.
	key := preparedKey{name: name, text: sha256.Sum256(text), as: as}
	if file, known := p.known[key]; known {
		return file
	}
	file, err := prepare(name, text, as)
	if err != nil {
		return text // Kustomize says what is wrong with it.
	}
	if p.known == nil || p.size > budget {
		*p = preparedFiles{known: map[preparedKey][]byte{}}
	}
	p.known[key] = file
	p.size += len(file)
	return file
}

func prepare(name string, text []byte, as form) ([]byte, error) {
	docs, err := (&kio.ByteReader{Reader: bytes.NewReader(text), OmitReaderAnnotations: true, DisableUnwrapping: true}).Read()
	if err != nil {
		return nil, err
	}
	var written []string
	for _, doc := range docs {
		if as == abridged {
			replaceSchemas(doc.YNode(), judgedSchema)
		}
		if err := doc.DeAnchor(); err != nil {
			return nil, err
		}
		if err := annotate(doc, name); err != nil {
			return nil, err
		}
		makeExact(doc.YNode())
		one, err := doc.String()
		if err != nil {
			return nil, err
		}
		written = append(written, one)
	}
	return []byte(strings.Join(written, "---\n")), nil
}

// annotate marks an object, or the items of what Kustomize takes for a List.
func annotate(doc *yaml.RNode, name string) error {
	if doc.IsNilOrEmpty() {
		return nil
	}
	if _, err := doc.GetValidatedMetadata(); err != nil {
		return err
	}
	if items := doc.Field("items"); items != nil && strings.HasSuffix(doc.GetKind(), "List") {
		return items.Value.VisitElements(func(item *yaml.RNode) error { return annotate(item, name) })
	}
	annotations := doc.GetAnnotations()
	annotations[fileAnnotation] = name
	return doc.SetAnnotations(annotations)
}

// makeExact removes what the encoder does not always write back as it was: comments, and the styles of blocks.
func makeExact(n *yaml.Node) {
	n.HeadComment = ""
	n.LineComment = ""
	n.FootComment = ""
	if n.Kind == yaml.ScalarNode && (n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || strings.Contains(n.Value, "\n")) {
		n.Style = n.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	}
	for _, child := range n.Content {
		makeExact(child)
	}
}
