package inventory

import (
	"hash/maphash"
	"slices"

	"secret-audit/internal/model/host"
)

// Specs lets the workloads that have equal Specs share one, as a Deployment, its ReplicaSets and their pods do.
type Specs map[specKey]*Spec

// specKey is a Spec with its Uses hashed.
type specKey struct {
	account      string
	token        Token
	host         bool
	hostBy       host.Means
	writesClaim  bool
	controlPlane bool
	uses         uint64
}

var seed = maphash.MakeSeed()

// Shared gives an equal Spec that it was shown before, or else this one.
func (all Specs) Shared(spec *Spec) *Spec {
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
