package graph

import (
	"cmp"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/host"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// volumes is what a cluster's storage gives to the pods and nodes that mount it.
type volumes struct {
	// ofClaim holds the PersistentVolumes that need Secrets or give their node.
	ofClaim map[ident.Object][]*inventory.Volume
	// hostClaimIn has, for each namespace, a volume that gives its node and is claimed there.
	hostClaimIn map[string]*inventory.Volume
	// unclaimed holds the volumes that give their node, and that any new claim may get.
	unclaimed []*inventory.Volume
	// inlineDriver is set where a pod's own volume can name a Secret of another namespace.
	inlineDriver *detail
}

func indexVolumes(inv *inventory.Inventory) volumes {
	index := volumes{
		ofClaim:      map[ident.Object][]*inventory.Volume{},
		hostClaimIn:  map[string]*inventory.Volume{},
		inlineDriver: inlineDriverOf(inv),
	}
	// In files, either side may be the one that names the other.
	namedBy := map[string][]ident.Object{}
	for _, claim := range inv.Claims {
		namedBy[claim.Volume] = append(namedBy[claim.Volume], claim.ID)
	}
	for i := range inv.Volumes {
		volume := &inv.Volumes[i]
		claims := slices.Clip(namedBy[volume.ID.Name])
		if volume.Claim.Name != "" {
			claims = append(claims, volume.Claim)
		}
		for _, claim := range claims {
			index.ofClaim[claim] = append(index.ofClaim[claim], volume)
			if volume.HostBy.Gives() {
				index.hostClaimIn[claim.Namespace] = volume
			}
		}
		if len(claims) == 0 && volume.HostBy.Gives() {
			index.unclaimed = append(index.unclaimed, volume)
		}
	}
	return index
}

// hostVolumeFor is a volume that gives its node to a new pod of a namespace, or nil. Pod Security does not look into claims.
func (v *volumes) hostVolumeFor(namespace string) *inventory.Volume {
	if v.hostClaimIn[namespace] == nil && len(v.unclaimed) > 0 {
		return v.unclaimed[0] // The pod's ephemeral volume can claim it.
	}
	return v.hostClaimIn[namespace]
}

// claimsOn lists the claims of those of the set's pods that run on a node or, where that is empty, of all.
func (p *podSet) claimsOn(node string) []ident.Object {
	names := slices.Clone(p.Claims)
	for _, pod := range p.Pods {
		if node == "" || cmp.Or(pod.Node, ident.AnyNode.Name) == node {
			names = append(names, pod.Claims...)
		}
	}
	claims := make([]ident.Object, len(names))
	for i, name := range names {
		claims[i] = ident.Object{Kind: kinds.PersistentVolumeClaim, Namespace: p.ID.Namespace, Name: name}
	}
	return claims
}

// secretsOn lists the Secrets that a kubelet needs to mount the PersistentVolumes of its pods of a set.
func (v *volumes) secretsOn(node string, set *podSet) []ident.Scope {
	if len(v.ofClaim) == 0 {
		return nil
	}
	var secrets []ident.Scope
	for _, claim := range set.claimsOn(node) {
		for _, volume := range v.ofClaim[claim] {
			for _, secret := range volume.Secrets {
				if secret.Namespace == ident.Any {
					secret.Namespace = claim.Namespace
				}
				if secret.IsOne() {
					secrets = append(secrets, secret)
				}
			}
		}
	}
	slices.SortFunc(secrets, ident.Scope.Compare)
	return slices.Compact(secrets)
}

// hostMeansOf says by what the claims of a set's pods reach their nodes.
func (v *volumes) hostMeansOf(inv *inventory.Inventory, set *podSet, writes bool) host.Means {
	means := host.None
	if len(v.hostClaimIn)+len(v.unclaimed) == 0 {
		return means
	}
	for _, claim := range set.claimsOn("") {
		candidates := v.ofClaim[claim]
		// Files need not say which volume a claim will be bound to.
		if len(candidates) == 0 && !set.Observed && len(inventory.Find(inv.Claims, claim)) == 0 {
			candidates = v.unclaimed
		}
		for _, volume := range candidates {
			if writes {
				means = means.Or(volume.HostBy)
			} else {
				means = means.Or(volume.HostByReading)
			}
		}
	}
	return means
}
