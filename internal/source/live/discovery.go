package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// Discovered is what a server has beside Kubernetes' own kinds.
type Discovered struct {
	// Kinds can be listed, and are not bulk data. They are in order.
	Kinds []Kind
	// Failed names the API groups whose kinds could not be found out. "*" stands for all.
	Failed []string
}

// Discover asks the server for its custom kinds, each in its preferred version.
func (c *Client) Discover(ctx context.Context) Discovered {
	var found Discovered
	served, err := c.discovery.ServerPreferredResourcesWithContext(ctx)
	if partial, ok := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); ok {
		for version := range partial.Groups {
			if t := (kinds.Type{Group: version.Group}); !t.Builtin() && !t.Bulk() {
				found.Failed = append(found.Failed, version.Group)
			}
		}
	} else if err != nil {
		found.Failed = []string{ident.Any}
	}
	for _, list := range served {
		version, _ := schema.ParseGroupVersion(list.GroupVersion) // One that does not parse is the core group's, and is passed over.
		for _, r := range list.APIResources {
			t := kinds.Type{Group: version.Group, Kind: r.Kind}
			if t.Builtin() || t.Bulk() || strings.Contains(r.Name, "/") || !slices.Contains(r.Verbs, "list") {
				continue
			}
			// OpenShift's Groups say who has access, so an audit cannot do without them.
			optional := t.Row().Body != kinds.GroupBody
			found.Kinds = append(found.Kinds, Kind{Type: t, Version: version.Version, Resource: r.Name, Namespaced: r.Namespaced, Optional: optional, form: whole})
		}
	}
	slices.SortFunc(found.Kinds, func(a, b Kind) int { return cmp.Compare(a.Qualified(), b.Qualified()) })
	found.Failed = lists.SortedSet(found.Failed)
	return found
}
