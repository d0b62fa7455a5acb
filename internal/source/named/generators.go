package named

import (
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// constants are the values of an ApplicationSet's generators that are the same for every Application, by name.
type constants map[string]string

var (
	// Such as {{values.chart}} and {{ .values.chart }}.
	valuesAction = regexp.MustCompile(`\{\{\s*\.?values\.(\w+)\s*\}\}`)
	// With one of these keys, a generator may give values that the ApplicationSet does not spell out.
	unspelledKeys = []string{"files", "plugin", "elementsYaml", "clusterDecisionResource"}
)

// generatorValues finds the constants. Without them, one add-on's values file would be an input of every other add-on's set.
func generatorValues(generators *yaml.Node) constants {
	found, isUnspelled := constants{}, false
	var visit func(node *yaml.Node, isValues bool)
	visit = func(node *yaml.Node, isValues bool) {
		if node.Kind != yaml.MappingNode {
			for _, item := range node.Content {
				visit(item, false)
			}
			return
		}
		for pair := range slices.Chunk(node.Content, 2) {
			key, value := pair[0].Value, pair[1].Value
			isUnspelled = isUnspelled || slices.Contains(unspelledKeys, key)
			if other, isRepeated := found[key]; isRepeated && other != value || pair[1].Kind != yaml.ScalarNode {
				value = anyText
			}
			if isValues {
				found[key] = value
			}
			visit(pair[1], key == "values")
		}
	}
	if generators != nil {
		visit(generators, false)
	}
	if isUnspelled {
		return nil
	}
	return found
}

// fill leaves the actions that name no constant as they are.
func (c constants) fill(written string) string {
	return valuesAction.ReplaceAllStringFunc(written, func(action string) string {
		if value, isKnown := c[valuesAction.FindStringSubmatch(action)[1]]; isKnown {
			return value
		}
		return action
	})
}
