package extract

import (
	"hash/maphash"
	"slices"

	"secret-audit/internal/model/host"
	"secret-audit/internal/model/inventory"
)

// specs lets the workloads that have equal Specs share one, as a Deployment, its ReplicaSets and their pods do.
type specs map[specKey]*inventory.Spec

// specKey is a Spec with its Uses hashed.
type specKey struct {
	account      string
	token        inventory.Token
	host         bool
	hostBy       host.Means
	writesClaim  bool
	controlPlane bool
	uses         uint64
}

var seed = maphash.MakeSeed()

// shared gives an equal Spec that it was shown before, or else this one.
func (all specs) shared(spec *inventory.Spec) *inventory.Spec {
	key := specKey{
		account: spec.Account, token: spec.Token, controlPlane: spec.ControlPlane,
		host: spec.Host, hostBy: spec.HostBy, writesClaim: spec.WritesClaim,
	}
	for _, use := range spec.Uses {
		key.uses = key.uses*31 + maphash.Comparable(seed, use)
	}
	if shared, ok := all[key]; ok && slices.Equal(shared.Uses, spec.Uses) {
		return shared
	}
	all[key] = spec
	return spec
}
