package tree

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/named"
	"secret-audit/internal/util/lists"
)

// template makes a gap of a template of a manifest or of Helm values, which some script of the repository fills in.
// Of values, only the settings that may bear on rights count, as in strayValues.
func (p *programs) template(name string) {
	text := p.Tree.Text(name)
	holdsObject := manifest.LooksLikeObject(text)
	result := strings.TrimSuffix(name, path.Ext(name))
	isOfValues := (isValues(result) || isValues(result+".yaml") && path.Ext(result) == "") && !objectAtTop.Match(text)
	switch {
	case !isOfValues && holdsObject:
		p.gap(name, "it is a template of a manifest, and nothing is run", pipeRendered, p.withData(string(text), new(source.Inputs).Text(text)))
	case !isOfValues, p.wasTaken(name), p.finder.Ignores(name):
		// It deploys nothing, or is an input of another gap.
	default:
		settings := rightsLines(string(text))
		if len(settings) == 0 {
			return
		}
		in := p.withData(strings.Join(slices.Collect(maps.Values(settings)), "\n"), new(source.Inputs).Value(settings))
		gap := p.gapOf(name, "it is a template of Helm values that may bear on rights, and nothing is run", renderValues, in)
		gap.Tolerated = !p.Authored && !holdsObject
		p.Sink.Gap(gap)
	}
}

var (
	// Such as {% if a %}, {{- range .Items }} and %{ endif }, alone on a line.
	controlLine = regexp.MustCompile(`^(?:\{%|\{\{|%\{)[-+~]?\s*(?:(if|for|range|with)|(else|elif)|(end|endif|endfor|endwith))\b[^{}]*(?:%?\}|\}\})$`)
	// Such as `name: a` and `- name: a`.
	keyedLine = regexp.MustCompile(`^(?:- +)*["']?([^\s"':{$%<]+)["']?:(?:\s+(.*))?$`)
	action    = regexp.MustCompile(`\{\{.*?\}\}|\{%.*?%\}|[$%]\{.*?\}|<%.*?%>`)
	// Such as argocd.github.team.
	dottedName = regexp.MustCompile(`[A-Za-z_]\w*(?:\.\w+)*`)
	// No rule searches a template for credentials, so a reviewer must see them.
	credentialKey = regexp.MustCompile(`(?i)passw|token|credential|(api|access|private)_?key`)
)

// rightsLines has the lines of a template of values that may bear on rights, by their paths and with the conditions
// around them. It goes by indentation, since a template is no YAML. A line that opens with an action may give any keys, and always counts.
func rightsLines(text string) map[string]string {
	type level struct {
		indent int
		key    string
	}
	var above []level
	var conditions []string
	settings := map[string]string{}
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		control := controlLine.FindStringSubmatch(content)
		switch {
		case content == "" || strings.HasPrefix(content, "#") && !strings.Contains(content, "{%"):
			continue
		case control != nil && control[1] != "":
			conditions = append(conditions, content)
			continue
		case control != nil && len(conditions) > 0 && control[2] != "":
			conditions[len(conditions)-1] += content
			continue
		case control != nil && len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
			continue
		}
		at := action.FindStringIndex(content)
		opensWithAction := at != nil && at[0] == 0
		indent := len(line) - len(strings.TrimLeft(line, " -"))
		for !opensWithAction && len(above) > 0 && above[len(above)-1].indent >= indent {
			above = above[:len(above)-1]
		}
		value := content
		if keyed := keyedLine.FindStringSubmatch(content); keyed != nil {
			above = append(above, level{indent: indent, key: keyed[1]})
			value = keyed[2]
		}
		key := strings.Join(lists.Map(above, func(l level) string { return l.key }), ".")
		if opensWithAction || value != "" && (source.BearsOnRights(key, value) || credentialKey.MatchString(key)) {
			settings[key] += strings.Join(conditions, "") + value + " "
		}
	}
	return settings
}

// dataFile is a YAML file that holds neither objects nor Helm values, such as the settings of one environment.
type dataFile struct {
	name     string
	settings map[string]string
}

// withData adds to a template's inputs what any data file says of the variables that a text uses.
func (p *programs) withData(text string, in *source.Inputs) *source.Inputs {
	used := sets.New(dottedName.FindAllString(strings.Join(action.FindAllString(text, -1), " "), -1)...)
	if used.Len() == 0 {
		return in
	}
	isUnused := func(key, _ string) bool {
		for i, letter := range key + "." {
			if (letter == '.' || letter == '[') && used.Has(key[:i]) {
				return false
			}
		}
		return true
	}
	for _, file := range p.dataFiles() {
		settings := maps.Clone(file.settings)
		maps.DeleteFunc(settings, isUnused)
		if len(settings) > 0 {
			in.Of(p.Tree.Show(file.name)).Value(settings)
		}
	}
	return in.Of("")
}

func (p *programs) dataFiles() []dataFile {
	if p.data != nil {
		return p.data
	}
	p.data = []dataFile{}
	for _, name := range slices.Sorted(slices.Values(p.names)) {
		if !source.IsYAML(name) || isValues(name) || named.IsHousekeeping(name) || p.finder.Ignores(name) {
			continue
		}
		text := p.textIfSmall(name)
		if objectAtTop.Match(text) {
			continue
		}
		if root := manifest.ParseTree(name, text).Root; root != nil && root.Kind == yaml.MappingNode {
			p.data = append(p.data, dataFile{name: name, settings: settingsOf(root)})
		}
	}
	return p.data
}
