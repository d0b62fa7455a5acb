package kustomize

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/model/operators"
	"secret-audit/internal/source/manifest"
)

// The audit keeps only a verdict on the schema of a CustomResourceDefinition. Yet schemas are most of the text of many
// repositories, and Kustomize copies each once for every level of its depth. So Kustomize gets the verdict in the schema's
// place, unless a layer may need the schema.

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
		for _, below := range b.changedBy(l) {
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

// replaceSchemas puts something else in the place of each schema of a CustomResourceDefinition.
func replaceSchemas(object *yaml.Node, replacement func(schema *yaml.Node) *yaml.Node) {
	if manifest.Text(object, "kind") != "CustomResourceDefinition" || manifest.Text(object, "apiVersion") != "apiextensions.k8s.io/v1" {
		return
	}
	for _, version := range manifest.Items(object, "spec", "versions") {
		holder := manifest.Field(version, "schema")
		for i := 1; holder != nil && holder.Kind == yaml.MappingNode && i < len(holder.Content); i += 2 {
			// The node is replaced and not emptied, since an alias may lead to it.
			if holder.Content[i-1].Value == schemaField && holder.Content[i].Kind == yaml.MappingNode {
				holder.Content[i] = replacement(holder.Content[i])
			}
		}
	}
}

func noSchema(*yaml.Node) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// judgedSchema holds the verdict on a schema, and the texts in which Flux would substitute a variable, since that may fail.
func judgedSchema(schema *yaml.Node) *yaml.Node {
	text, err := manifest.JSON(schema)
	if err != nil {
		return schema
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		{Kind: yaml.ScalarNode, Value: operators.JudgedField},
		{Kind: yaml.ScalarNode, Tag: "!!int", Value: strconv.Itoa(int(operators.JudgeJSON(text)))},
		{Kind: yaml.ScalarNode, Value: "variables"},
		{Kind: yaml.SequenceNode, Content: withVariables(schema, nil)},
	}}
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
