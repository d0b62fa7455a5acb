package kustomize

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// Kustomize says which file an object came from, and nothing about its fields. So a field is
// traced by its value: it is looked for in that file, then in the patches and generators.

// locator finds the fields of one rendered object.
type locator struct {
	*Repository
	edits *edits
	// rendered parses the object. Most are never asked for a field, and their nodes would be ten times their text.
	rendered func() *yaml.Node
	identity
	// file is where the object is written, or "" for a generated one. fallback is the kustomization that was built.
	file, fallback string
}

// names reports whether a kind and a name, either of which may be empty, fit the object. Prefixes and suffixes may have been added.
func (l *locator) names(kind, name string) bool {
	return (kind == "" || kind == l.kind) && (strings.Contains(l.name, name) || strings.ContainsAny(name, "*|(["))
}

func (l *locator) written() *manifest.Tree {
	var best *manifest.Tree
	score := -1
	for _, doc := range l.documentsOf(l.file) {
		fit := 2 * len(doc.name)
		if doc.namespace == l.namespace {
			fit++
		}
		if fit > score && l.names(doc.kind, doc.name) {
			best = doc.Tree
			score = fit
		}
	}
	return best
}

// Locate implements source.Locator.
func (l *locator) Locate(at source.Path, line int) ident.Location {
	var base *manifest.Tree
	if l.file != "" {
		base = l.written()
	}
	if len(at) > 0 && manifest.Field(l.rendered(), at...) != nil {
		if base != nil {
			if found := trace(base.Root, l.rendered(), at, line); found > 0 {
				return ident.Location{File: base.File, Line: found}
			}
		}
		if found, ok := l.inPatches(at, line); ok {
			return found
		}
	}
	if found, ok := l.inGenerators(at, line, base == nil); ok {
		return found
	}
	switch {
	case base != nil:
		return base.Locate(at, line)
	case l.file != "":
		return ident.Location{File: l.tree.Show(l.file), Line: 1}
	}
	return ident.Location{File: l.tree.Show(l.fallback), Line: 1}
}

// trace follows a path through a document, trying every entry of a list, to a node that gives the rendered one. It returns its line, or 0.
func trace(written, rendered *yaml.Node, at source.Path, line int) int {
	if len(at) == 0 {
		if !gives(written, rendered, "") {
			return 0
		}
		if line > 0 {
			return manifest.LineIn(written, line)
		}
		return written.Line
	}
	if rendered.Kind != yaml.SequenceNode {
		if next := manifest.Field(written, at[0]); next != nil {
			return trace(next, manifest.Field(rendered, at[0]), at[1:], line)
		}
		return 0
	}
	// The entry at the same index goes first: it is nearly always the one, and settles a tie.
	item := manifest.Field(rendered, at[0])
	if same := manifest.Field(written, at[0]); same != nil {
		if found := trace(same, item, at[1:], line); found > 0 {
			return found
		}
	}
	for _, candidate := range manifest.Items(written) {
		if found := trace(manifest.Field(candidate), item, at[1:], line); found > 0 {
			return found
		}
	}
	return 0
}

// gives reports whether all that a written node says still holds in the rendered one, transformed names apart.
func gives(written, rendered *yaml.Node, key string) bool {
	switch {
	case key == "namespace":
		return true
	case written == nil || rendered == nil || written.Kind != rendered.Kind:
		return false
	case written.Kind == yaml.MappingNode:
		for entry := range slices.Chunk(written.Content, 2) {
			if !gives(manifest.Field(entry[1]), manifest.Field(rendered, entry[0].Value), entry[0].Value) {
				return false
			}
		}
		return true
	case written.Kind == yaml.SequenceNode:
		return slices.EqualFunc(written.Content, rendered.Content, func(a, b *yaml.Node) bool { return gives(manifest.Field(a), b, key) })
	case key == "name" || key == "secretName" || key == "resourceNames":
		return strings.Contains(rendered.Value, written.Value)
	}
	return written.Value == rendered.Value || written.Tag == "!!int"
}

func (l *locator) inPatches(at source.Path, line int) (ident.Location, bool) {
	for _, p := range l.edits.patches {
		kind, name := manifest.Text(p.Root, "kind"), manifest.Text(p.Root, "metadata", "name")
		if p.target != nil {
			kind = manifest.Text(p.target, "kind")
			name = manifest.Text(p.target, "name")
		}
		if !l.names(kind, name) {
			continue
		}
		found := 0
		if p.Root.Kind == yaml.MappingNode {
			found = trace(p.Root, l.rendered(), at, line)
		}
		for _, operation := range manifest.Items(p.Root) {
			found = max(found, l.inOperation(operation, at, line))
		}
		if found > 0 {
			return ident.Location{File: p.File, Line: found + p.offset}, true
		}
	}
	return ident.Location{}, false
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// inOperation is the line of a JSON patch's operation that writes the field or a part of it, or 0.
func (l *locator) inOperation(operation *yaml.Node, at source.Path, line int) int {
	value := manifest.Field(operation, "value")
	steps := strings.Split(manifest.Text(operation, "path"), "/")[1:]
	for i, step := range steps[:min(len(steps), len(at))] {
		_, err := strconv.Atoi(at[i])
		if pointerEscapes.Replace(step) != at[i] && (err != nil || i < len(steps)-1) {
			return 0
		}
	}
	switch {
	case value == nil || len(steps) == 0:
		return 0
	case len(steps) > len(at):
		return operation.Line
	}
	return trace(value, manifest.Field(l.rendered(), at[:len(steps)]...), at[len(steps):], line)
}

// inGenerators finds the source of a generated key. With orEntry, it falls back to the generator's own entry.
func (l *locator) inGenerators(at source.Path, line int, orEntry bool) (ident.Location, bool) {
	var fitting []generator
	for _, g := range l.edits.generators {
		if l.names(g.kind, manifest.Text(g.entry, "name")) {
			fitting = append(fitting, g)
		}
	}
	// Of "db" and "db-admin", the longer is the one that was meant.
	slices.SortStableFunc(fitting, func(a, b generator) int {
		return len(manifest.Text(b.entry, "name")) - len(manifest.Text(a.entry, "name"))
	})
	for _, g := range fitting {
		if len(at) == 2 {
			if found, ok := l.sourceOf(g, at[1], line); ok {
				return found, true
			}
		}
	}
	if len(fitting) == 0 || !orEntry {
		return ident.Location{}, false
	}
	return ident.Location{File: l.tree.Show(fitting[0].layer.File), Line: fitting[0].entry.Line}, true
}

func (l *locator) sourceOf(g generator, key string, line int) (ident.Location, bool) {
	for _, literal := range manifest.Items(g.entry, "literals") {
		if strings.HasPrefix(literal.Value, key+"=") {
			return ident.Location{File: l.tree.Show(g.layer.File), Line: manifest.LineIn(literal, max(line, 1))}, true
		}
	}
	for _, entry := range manifest.Items(g.entry, "files") {
		if name, file := fileSource(entry.Value); name == key {
			return ident.Location{File: l.tree.Show(path.Join(g.layer.Dir, file)), Line: max(line, 1)}, true
		}
	}
	for _, entry := range append(slices.Clone(manifest.Items(g.entry, "envs")), manifest.Field(g.entry, "env")) {
		file := path.Join(g.layer.Dir, manifest.Text(entry))
		for i, assignment := range bytes.Split(l.tree.Text(file), []byte("\n")) {
			if bytes.HasPrefix(bytes.TrimSpace(assignment), []byte(key+"=")) {
				return ident.Location{File: l.tree.Show(file), Line: i + 1}, true
			}
		}
	}
	return ident.Location{}, false
}
