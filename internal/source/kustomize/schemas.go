package kustomize

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source/manifest"
)

// No rule reads the schema of a CustomResourceDefinition. Yet schemas are most of the text of many repositories,
// and Kustomize copies each once for every level of its depth. So they are left out, unless a layer may need them.

const schemaField = "openAPIV3Schema"

// forms says how Kustomize gets the resources of each layer: whole where a patch or a replacement over them names a schema.
func (b *build) forms() map[*Layer]form {
	forms := map[*Layer]form{}
	for _, l := range b.stack {
		forms[l] = abridged
	}
	for _, l := range b.stack {
		if !b.namesSchema(l) {
			continue
		}
		reached := b.StackOf(l)
		if l.Component {
			reached = b.stack
		}
		for _, below := range reached {
			forms[below] = annotated
		}
	}
	return forms
}

func (b *build) namesSchema(l *Layer) bool {
	return bytes.Contains(encode(b.specs[l]), []byte(schemaField)) || slices.ContainsFunc(l.Inputs, b.fileNamesSchema)
}

func (r *Repository) fileNamesSchema(name string) bool {
	return r.namingSchema.Of(name, func() bool { return bytes.Contains(r.tree.Text(name), []byte(schemaField)) })
}

// dropSchemas empties the schemas of a CustomResourceDefinition. It keeps the texts in which Flux would substitute a variable, since that may fail.
func dropSchemas(object *yaml.Node) {
	if manifest.Text(object, "kind") != "CustomResourceDefinition" || manifest.Text(object, "apiVersion") != "apiextensions.k8s.io/v1" {
		return
	}
	for _, version := range manifest.Items(object, "spec", "versions") {
		holder := manifest.Field(version, "schema")
		for i := 1; holder != nil && holder.Kind == yaml.MappingNode && i < len(holder.Content); i += 2 {
			// The node is replaced and not emptied, since an alias may lead to it.
			if holder.Content[i-1].Value == schemaField && holder.Content[i].Kind == yaml.MappingNode {
				holder.Content[i] = &yaml.Node{Kind: yaml.SequenceNode, Content: withVariables(holder.Content[i], nil)}
			}
		}
	}
}

func withVariables(n *yaml.Node, found []*yaml.Node) []*yaml.Node {
	if strings.Contains(n.Value, "${") {
		found = append(found, n)
	}
	for _, child := range n.Content {
		found = withVariables(child, found)
	}
	return found
}
