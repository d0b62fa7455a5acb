package collect

import (
	"cmp"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/collect/credentials"
	"secret-audit/internal/model"
	"secret-audit/internal/model/kinds"
)

// encryption gathers what the objects say of how etcd holds Secrets.
type encryption struct {
	// backup is set once a Secret has come from an etcd backup, which shows that for itself.
	backup bool
	// providers holds what each sort of source says.
	providers map[string]string
	// kubeadmFields are the fields in a cluster at which kubeadm has noted the API server's flags.
	kubeadmFields []kubeadmField
}

type kubeadmField struct {
	object ident.Object
	field  string
}

func (e *encryption) note(facts *credentials.Facts) {
	e.backup = e.backup || facts.Secret != nil && facts.Secret.Stored != nil
	shown := facts.Encryption
	if shown == nil {
		return
	}
	if e.providers == nil {
		e.providers = map[string]string{}
	}
	e.providers[shown.Source] = max(e.providers[shown.Source], shown.Provider)
	if shown.Source == credentials.FromKubeadm && facts.Object.Kind == kinds.ConfigMap {
		e.kubeadmFields = append(e.kubeadmFields, kubeadmField{facts.Object, shown.Field})
	}
}

// provider is what the surest source says.
func (e *encryption) provider() string {
	if e.backup {
		return "etcd"
	}
	return cmp.Or(e.providers[credentials.FromConfiguration], e.providers[credentials.FromFlags], e.providers[credentials.FromKubeadm])
}

// outdated reports whether a finding rests on kubeadm's record although the server's own flags
// are at hand. The record is not updated when the server's manifest is edited.
func (e *encryption) outdated(f *model.Finding) bool {
	return e.providers[credentials.FromFlags] != "" && slices.Contains(e.kubeadmFields, kubeadmField{f.Object, f.Field})
}
