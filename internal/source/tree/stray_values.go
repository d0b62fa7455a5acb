package tree

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

const renderValues = "render their chart with them and pipe the output to `-f -`"

// chartKey matches the keys that many charts have and few other files do, at the top or below a dependency's name.
var chartKey = regexp.MustCompile(`(?m)^ {0,2}(replicaCount|(full)?nameOverride|rbac|serviceAccount|podSecurityContext|extra(Objects|Manifests|Deploy)):`)

// strayValues judges a file of Helm values that nothing here takes, as in a repository that another one's Applications name.
// Its chart is unknown, so its settings that may bear on rights are a gap. Any other edit of it passes.
func (r *Reader) strayValues(name string) {
	if !source.IsYAML(name) || r.wasTaken(name) {
		return
	}
	text := r.textIfSmall(name)
	if objectAtTop.Match(text) && manifest.LooksLikeObject(text) || !isValues(name) && !chartKey.Match(text) {
		return
	}
	root := manifest.ParseTree(name, text).Root
	if root == nil || root.Kind != yaml.MappingNode || manifest.Text(root, "apiVersion") != "" && manifest.Text(root, "kind") != "" {
		return
	}
	settings := settingsOf(root)
	if settings == nil {
		return // Reading it as a manifest reports the fault.
	}
	r.valuesFile(name, "")
	maps.DeleteFunc(settings, func(key, value string) bool { return !source.BearsOnRights(key, value) })
	if len(settings) == 0 {
		return
	}
	const why = "it holds Helm values that may bear on rights, and nothing here deploys them"
	gap := r.gapOf(name, why, renderValues, new(source.Inputs).Value(settings))
	gap.Tolerated = !r.Authored
	r.Sink.Gap(gap)
}

// settingsOf has each value of a document by its whole path. It is nil where the document's aliases cannot be expanded.
func settingsOf(root *yaml.Node) map[string]string {
	expanded, err := manifest.JSON(root)
	root, isJSON := manifest.ParseJSON(expanded, 1)
	if err != nil || !isJSON {
		return nil
	}
	settings := map[string]string{}
	addSettings(settings, "", root)
	return settings
}

func addSettings(settings map[string]string, key string, node *yaml.Node) {
	switch node.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			addSettings(settings, strings.TrimPrefix(key+"."+pair[0].Value, "."), pair[1])
		}
	case yaml.SequenceNode:
		for i, item := range node.Content {
			addSettings(settings, key+"["+strconv.Itoa(i)+"]", item)
		}
	default:
		settings[key] = node.Value
	}
}
