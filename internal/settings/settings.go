// Package settings reads .secret-audit.yaml. Its keys are a stored format: add to them, and rename none.
package settings

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/util/redact"
)

// DefaultFile is the name by which the settings are found when no file is named.
const DefaultFile = ".secret-audit.yaml"

// Settings is a checked settings file. The zero value is the default.
type Settings struct {
	Owners     Owners
	Expected   []Expectation
	Protect    []Protection
	Exceptions []api.Exception
	// Rules maps a rule's id to what the settings make of it.
	Rules map[string]Override
	// Addons are the user's own.
	Addons  []*addons.Addon
	Targets []Target
	// Exclude holds patterns of files and folders that a walk leaves out.
	Exclude []string
	// Gaps is empty where the settings choose no policy.
	Gaps api.GapPolicy
	// FetchHosts are those that a gate may download from, beside the ones that its base names.
	FetchHosts []string
	GitOps     GitOps
	// Parameters is what users' rules get as data.parameters. Its shape is theirs.
	Parameters map[string]any
}

// Override switches a rule off, or gives it another severity.
type Override struct {
	Off      bool
	Severity api.Severity
	Location ident.Location
}

// Protection says who alone may reach some Secrets. Its patterns may hold *.
type Protection struct {
	Secrets ident.Scope
	Allow   []string
	// AllowAddons holds patterns of add-ons, whose own accounts are allowed at their stock reach.
	AllowAddons []string
	// AllowExpected allows whoever is expected to reach the Secret.
	AllowExpected bool
}

// Target is a part of a repository that serves one cluster. Its paths are as the settings file writes them.
type Target struct {
	// Name is what --target and reports call it.
	Name string `yaml:"name"`
	// Paths are its files and folders. scan and gate audit the files of no target as one more cluster.
	Paths []string `yaml:"paths"`
	// Values and Namespace apply to its charts.
	Values    []string `yaml:"values"`
	Namespace string   `yaml:"namespace"`
}

// Excludes reports whether a file or folder is left out.
func (s *Settings) Excludes(name string) bool {
	return slices.ContainsFunc(s.Exclude, func(pattern string) bool {
		return doublestar.MatchUnvalidated(path.Clean(pattern), name) || doublestar.MatchUnvalidated(pattern, path.Base(name))
	})
}

// Apply gives a finding the severity that the settings choose. It is false when the rule is off.
func (s *Settings) Apply(f *api.Finding) bool {
	override := s.Rules[f.Rule]
	if override.Severity != "" {
		f.Severity = override.Severity
	}
	return !override.Off
}

// Catalogue is the rules as the settings leave them. A rule that they name and that does not exist is an error.
func (s *Settings) Catalogue(rules []api.Rule) ([]api.Rule, error) {
	for _, id := range slices.Sorted(maps.Keys(s.Rules)) {
		override := s.Rules[id]
		i := slices.IndexFunc(rules, func(r api.Rule) bool { return r.ID == id })
		if i < 0 {
			return nil, fmt.Errorf("%s: there is no rule %s (`kubectl secret-audit rules` lists them; your own need --policy)", override.Location, redact.Name(id, redact.Withheld))
		}
		rules[i].Enabled = !override.Off
		if override.Severity != "" {
			rules[i].Severity = override.Severity
		}
	}
	return rules, nil
}
