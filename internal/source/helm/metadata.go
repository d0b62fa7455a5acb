package helm

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/source"
	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// metadata parses a file such as Chart.yaml, or gives nil. Render reports what is wrong with it.
func metadata(tree repo.Tree, dir, file string) *yaml.Node {
	text, _ := source.ReadText(tree.FS, path.Join(dir, file))
	root, _ := manifest.Parse(text, ident.Location{Line: 1})
	return root
}

var notInNamespace = regexp.MustCompile(`[^a-z0-9]+`)

// OwnNamespace is a namespace for a chart that is given none. Its prefix keeps it apart from those that exist.
func OwnNamespace(tree repo.Tree, dir string) string {
	const longest = 50
	name := redact.Name(manifest.Text(metadata(tree, dir, "Chart.yaml"), "name"), "")
	name = notInNamespace.ReplaceAllString(strings.ToLower(name), "-")
	return "chart-" + cmp.Or(strings.Trim(name[:min(len(name), longest)], "-"), "unnamed")
}

// IsSubchart reports whether a chart lies among the dependencies of another.
func IsSubchart(tree repo.Tree, dir string) bool {
	above := path.Dir(dir)
	return path.Base(above) == "charts" && IsChart(tree, path.Dir(above))
}

// Pin is what decides which chart a dependency is.
type Pin struct {
	// Declared has its repository and version, and Locked those that the lock file picks.
	Declared, Locked string
	// Local is set for one that lies elsewhere in the repository.
	Local bool
}

// Pins lists a chart's dependencies by name.
func Pins(tree repo.Tree, dir string) map[string]Pin {
	pins := map[string]Pin{}
	for _, file := range []string{"Chart.yaml", "requirements.yaml", "Chart.lock", "requirements.lock"} {
		for _, d := range manifest.Items(metadata(tree, dir, file), "dependencies") {
			name, repository := manifest.Text(d, "name"), manifest.Text(d, "repository")
			pin, declared := pins[name]
			entry := repository + " " + manifest.Text(d, "version") + "\n"
			switch {
			case path.Ext(file) != ".lock":
				pin.Declared += entry
				pin.Local = strings.HasPrefix(repository, "file://")
			case declared:
				pin.Locked += entry
			default:
				continue
			}
			pins[name] = pin
		}
	}
	return pins
}

// Such as redis-18.1.0-rc.1.tgz.
var archiveName = regexp.MustCompile(`^(.+?)-v?\d+\.\d+\.\d+.*\.tgz$`)

// DependencyName is the name of the chart that an archive or folder in charts/ holds by custom.
func DependencyName(entry string) string {
	if match := archiveName.FindStringSubmatch(entry); match != nil {
		return match[1]
	}
	return entry
}
