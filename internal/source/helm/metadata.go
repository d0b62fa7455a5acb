package helm

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/source/manifest"
	"secret-audit/internal/source/repo"
	"secret-audit/internal/util/redact"
)

// dependency is an entry of the dependencies in one of a chart's files.
type dependency struct {
	file  string
	entry *yaml.Node
}

func (d dependency) field(name string) string { return manifest.Text(d.entry, name) }

var declaringFiles = []string{"Chart.yaml", "requirements.yaml"}

// dependencies lists the entries in some of a chart's files. Render reports a file that cannot be read.
func dependencies(tree repo.Tree, dir string, files ...string) []dependency {
	var found []dependency
	for _, name := range files {
		file := path.Join(dir, name)
		for _, entry := range manifest.Items(manifest.ParseTree(file, tree.Text(file)).Root, "dependencies") {
			found = append(found, dependency{file: file, entry: entry})
		}
	}
	return found
}

// LocalDependencies lists the folders of the charts that a chart takes from elsewhere in the repository.
func LocalDependencies(tree repo.Tree, dir string) []string {
	var dirs []string
	for _, d := range dependencies(tree, dir, declaringFiles...) {
		local, isLocal := strings.CutPrefix(d.field("repository"), "file://")
		if isLocal && path.Join(dir, local) != dir {
			dirs = append(dirs, tree.Real(path.Join(dir, local)))
		}
	}
	return dirs
}

var notInNamespace = regexp.MustCompile(`[^a-z0-9]+`)

// OwnNamespace is a namespace for a chart that is given none. Its prefix keeps it apart from those that exist.
func OwnNamespace(tree repo.Tree, dir string) string {
	const longest = 50
	metadata := manifest.ParseTree("", tree.Text(path.Join(dir, "Chart.yaml")))
	name := redact.Name(manifest.Text(metadata.Root, "name"), "")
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
	for _, d := range dependencies(tree, dir, declaringFiles...) {
		pin := pins[d.field("name")]
		pin.Declared += d.field("repository") + " " + d.field("version") + "\n"
		pin.Local = strings.HasPrefix(d.field("repository"), "file://")
		pins[d.field("name")] = pin
	}
	for _, d := range dependencies(tree, dir, "Chart.lock", "requirements.lock") {
		if pin, declared := pins[d.field("name")]; declared {
			pin.Locked += d.field("repository") + " " + d.field("version") + "\n"
			pins[d.field("name")] = pin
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
