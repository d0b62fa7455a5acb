// Package auditrole writes the ClusterRole that an audit needs. The command role prints it for one cluster, and
// deploy/ holds it for the kinds and add-ons that are built in.
package auditrole

import (
	"errors"
	"io"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/model/kinds"
)

// The roles' names. Only the full role lists the kinds that hold values.
const (
	Name     = "secret-audit"
	FullName = "secret-audit-full"
)

// Resource is something to list. The resource * is its whole group.
type Resource struct{ Group, Resource string }

// HoldsValues reports whether the right to list the resource is a right to read Secrets' values, or their like.
func (r Resource) HoldsValues() bool { return kinds.ByResource(r.Group, r.Resource).HoldsValues }

// Builtin lists Kubernetes' own resources that a scan lists.
func Builtin() []Resource {
	var resources []Resource
	for row := range kinds.Rows() {
		if row.Version != "" {
			resources = append(resources, Resource{Group: row.Group, Resource: row.Resource})
		}
	}
	return resources
}

type clusterRole struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Metadata   struct {
		Name string `yaml:"name"`
	} `yaml:"metadata"`
	Rules []rule `yaml:"rules"`
}

type rule struct {
	APIGroups []string `yaml:"apiGroups,flow"`
	Resources []string `yaml:"resources,flow"`
	Verbs     []string `yaml:"verbs,flow"`
}

// Write prints a ClusterRole that may list the resources, with one rule for each API group.
// It has no get, since that would open subresources such as imagestreams/secrets.
func Write(w io.Writer, name string, resources []Resource) error {
	byGroup := map[string][]string{}
	for _, r := range resources {
		byGroup[r.Group] = append(byGroup[r.Group], r.Resource)
	}
	role := clusterRole{APIVersion: kinds.RBACGroup + "/v1", Kind: kinds.ClusterRole}
	role.Metadata.Name = name
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		slices.Sort(byGroup[group])
		role.Rules = append(role.Rules, rule{APIGroups: []string{group}, Resources: slices.Compact(byGroup[group]), Verbs: []string{"list"}})
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(role), encoder.Close())
}
