package gitops

import (
	"slices"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// What a dump's deployers deploy is in the dump already, and their paths belong to their own repositories, not to the
// one that the dump happens to lie in. A dump that git tracks counts as authored, so two more signs tell it here:
//
//   - Files that hold a cluster's own pods or nodes are a dump, and their deployers are not followed. A gate never takes
//     files for one, or a change could hide what it deploys behind a made-up pod.
//   - Any other deployer that was copied from a cluster is followed only where a remote shows that its source is this
//     repository. Elsewhere it is a gap.

// holdsDump reports whether files hold a stored object of a kind that a cluster makes by itself.
func holdsDump(objects []source.Object) bool {
	return slices.ContainsFunc(objects, func(raw source.Object) bool {
		t := kinds.TypeOf(raw.APIVersion, raw.Kind)
		madeByCluster := t.Core(kinds.Pod) || t.Core(kinds.Node) || raw.Kind == kinds.ReplicaSet
		if !madeByCluster || raw.Origin.Via != source.File {
			return false
		}
		var fields struct {
			Metadata struct {
				ResourceVersion string `json:"resourceVersion"`
			} `json:"metadata"`
		}
		return json.Unmarshal(raw.JSON, &fields, lenient) == nil && fields.Metadata.ResourceVersion != ""
	})
}
