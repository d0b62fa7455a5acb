package inventory

import (
	"cmp"
	"slices"
)

// Resource is a custom kind, with the name by which roles speak of it.
type Resource struct {
	Group         string `json:"group"`
	Kind          string `json:"kind"`
	Resource      string `json:"resource"`
	ClusterScoped bool   `json:"clusterScoped,omitzero"`
	// Choices is the verdict on the kind's schema. The schema itself is never kept.
	Choices Choices `json:"choices,omitzero"`
}

// Choices is the set of things that the writer of a custom kind decides. The zero value says that nothing is known.
// Snapshots store the number, so a new choice goes at the end.
type Choices uint16

// The choices.
const (
	// Described is set where a schema lists the kind's fields. Only then does the lack of another choice mean anything.
	Described Choices = 1 << iota
	// ChoosesPodSecrets is a pod's containers, variables or volumes, which may name any Secret.
	ChoosesPodSecrets
	// ChoosesPodAccount is the ServiceAccount of a pod.
	ChoosesPodAccount
	// MayChoosePods is a field that looks like a part of a pod, and whose schema does not prove it.
	MayChoosePods
	// ChoosesAccount is a ServiceAccount that no pod seems to run as, such as one to log in with.
	ChoosesAccount
	// ChoosesSecretAndAddress is a Secret, and an address to which it may be sent.
	ChoosesSecretAndAddress
	// ChoosesForeignSecret is a Secret together with its namespace.
	ChoosesForeignSecret
	// ChoosesManifests is manifests to apply, or a repository or chart that holds them.
	ChoosesManifests

	// PodChoices are those that bear on pods.
	PodChoices = ChoosesPodSecrets | ChoosesPodAccount | MayChoosePods
)

// Has reports whether the set holds one of some choices.
func (c Choices) Has(some Choices) bool { return c&some != 0 }

// mergeResources sorts custom kinds, and gives a kind that stands twice the choices of both forms.
func mergeResources(resources []Resource) []Resource {
	byKind := func(a, b Resource) int { return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind)) }
	sorted := slices.SortedFunc(slices.Values(resources), func(a, b Resource) int {
		return cmp.Or(byKind(a, b), cmp.Compare(a.Resource, b.Resource))
	})
	var merged []Resource
	for _, r := range sorted {
		if len(merged) == 0 || byKind(merged[len(merged)-1], r) != 0 || merged[len(merged)-1].Resource != r.Resource {
			merged = append(merged, r)
			continue
		}
		last := &merged[len(merged)-1]
		last.Choices |= r.Choices
		last.ClusterScoped = last.ClusterScoped && r.ClusterScoped
	}
	return merged
}
