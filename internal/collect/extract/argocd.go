package extract

import (
	"sync"

	"secret-audit/internal/collect/decode"
	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/addons/argocd"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// argoClusters holds what Argo CD's cluster Secrets say. It is safe for concurrent use.
type argoClusters struct {
	mu sync.Mutex
	// localNames has, by namespace, the names that cluster Secrets give Argo CD's own cluster.
	// They are values of Secrets, and so are never saved.
	localNames map[string][]string
}

// readArgoCD is nil for an object of which nothing is kept.
func readArgoCD(o *decode.Object, kind addons.Kind) *inventory.ArgoCD {
	switch {
	case kind == argocd.ProjectKind:
		project, err := decode.Fields[argocd.AppProject](o.Source)
		if err != nil {
			return argocd.UnreadProject()
		}
		return project.Read(o.ID.Name, o.Meta.Labels)
	case kind == kinds.ConfigMap && o.ID.Name == argocd.PolicyMap:
		return &inventory.ArgoCD{Policy: argocd.ReadPolicy(o.Data.Data)}
	case kind == kinds.ConfigMap && o.ID.Name == argocd.MainMap && o.Data.Data["globalProjects"] != "":
		return &inventory.ArgoCD{GlobalProjects: argocd.ReadGlobalProjects(o.Data.Data["globalProjects"])}
	}
	return nil
}

// noteCluster remembers the name that a cluster Secret gives Argo CD's own cluster.
func (r *argoClusters) noteCluster(o *decode.Object) {
	if !o.Type.Core(kinds.Secret) || o.Meta.Labels[argocd.SecretTypeLabel] != "cluster" {
		return
	}
	values := o.Data.SecretValues()
	if values["name"] == "" || !argocd.IsLocalServer(values["server"]) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.localNames == nil {
		r.localNames = map[string][]string{}
	}
	r.localNames[o.ID.Namespace] = append(r.localNames[o.ID.Namespace], values["name"])
}

// markLocalNames marks the destinations that name Argo CD's own cluster.
func (r *argoClusters) markLocalNames(all []inventory.AddonFields) {
	for i := range all {
		for _, name := range r.localNames[all[i].ID.Namespace] {
			if all[i].ArgoCD != nil {
				all[i].ArgoCD = argocd.WithLocalName(all[i].ArgoCD, name)
			}
		}
	}
}
