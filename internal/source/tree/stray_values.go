package tree

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
)

// markTaken goes by the name that reports show, since that is all that a release knows of its values files.
func (r *Reader) markTaken(shown string) { r.Done[shown] |= taken }

// chartKey matches the keys that many charts have and few other files do, at the top or below a dependency's name.
var chartKey = regexp.MustCompile(`(?m)^ {0,2}(replicaCount|(full)?nameOverride|rbac|serviceAccount|podSecurityContext|extra(Objects|Manifests|Deploy)):`)

// strayValues judges a file of Helm values that nothing here takes, as in a repository that another one's Applications name.
// Its chart is unknown, so its settings that may bear on rights are a gap. Any other edit of it passes.
func (r *Reader) strayValues(name string) {
	shown := r.Tree.Show(name)
	if !source.IsYAML(name) || r.Done[shown]&taken != 0 {
		return
	}
	text := r.textIfSmall(name)
	if objectAtTop.Match(text) && manifest.LooksLikeObject(text) || !isValues(name) && !chartKey.Match(text) {
		return
	}
	root := manifest.ParseTree(shown, text).Root
	if root == nil || root.Kind != yaml.MappingNode || manifest.Text(root, "apiVersion") != "" && manifest.Text(root, "kind") != "" {
		return
	}
	expanded, err := manifest.JSON(root)
	root, isJSON := manifest.ParseJSON(expanded, 1) // It has no aliases now.
	if err != nil || !isJSON {
		return // Reading it as a manifest reports the fault.
	}
	r.valuesFile(name, "")
	settings := map[string]string{}
	addRightsSettings(settings, "", root)
	if len(settings) == 0 {
		return
	}
	const why = "it holds Helm values that may bear on rights, and nothing here deploys them"
	gap := r.gapOf(name, why, "render their chart with them and pipe the output to `-f -`", new(source.Inputs).Value(settings))
	gap.Tolerated = !r.Authored
	r.Sink.Gap(gap)
}

// addRightsSettings adds the values at or below a key that may bear on rights, each by its whole path.
func addRightsSettings(settings map[string]string, key string, node *yaml.Node) {
	switch node.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			addRightsSettings(settings, strings.TrimPrefix(key+"."+pair[0].Value, "."), pair[1])
		}
	case yaml.SequenceNode:
		for i, item := range node.Content {
			addRightsSettings(settings, key+"["+strconv.Itoa(i)+"]", item)
		}
	default:
		if source.BearsOnRights(key, node.Value) {
			settings[key] = node.Value
		}
	}
}
