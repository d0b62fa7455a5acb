package facts

import (
	"cmp"
	"iter"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/cache"
)

// Secret is the input of a rule on the use of Secrets.
type Secret struct {
	About
	Type string `json:"type"`
	// Keeper names the controller that owns or produces it, or that reads it by its name or label.
	Keeper string `json:"keeper"`
	// Used is set when any object names it: a workload, an old ReplicaSet, a ServiceAccount, a role, a volume or a custom resource.
	// It is also set where its name has that of a custom resource beside it, whose operator may have derived it.
	Used bool `json:"used"`
	// Surveyed is set when every kind that could use it was listed in full.
	Surveyed bool `json:"surveyed"`
	// Unused is set when it is surveyed and not used.
	Unused bool `json:"unused"`
	// Successor is the Secret in use that differs from it only by Kustomize's hash.
	Successor string `json:"successor"`
}

// Secrets yields the facts of each Secret.
func (c Cluster) Secrets() iter.Seq[*Secret] {
	return func(yield func(*Secret) bool) {
		used, producers := c.UsedSecrets(), c.Producers()
		successors := successorsOf(used)
		var surveyed cache.Map[string, bool]
		for _, secret := range c.Inventory.Secrets {
			id, scope := secret.ID, secret.Scope()
			if !c.Within(id.Namespace) {
				continue
			}
			f := &Secret{About: c.about(id, secret.Location), Type: secret.Type, Used: used.Has(scope)}
			f.Surveyed = surveyed.Of(id.Namespace, func() bool { return c.surveyed(id.Namespace) })
			f.Keeper = cmp.Or(secret.Keeper, producers.Of(scope).Kind)
			if stable := ident.StableName(id.Name); stable != id.Name && !f.Used {
				f.Successor = successors[ident.Scope{Namespace: id.Namespace, Name: stable}]
			}
			// A generation that Kustomize has left behind has an object's name in its own by chance.
			f.Used = f.Used || secret.Mentioned && f.Successor == ""
			f.Unused = f.Surveyed && !f.Used
			if !yield(f) {
				return
			}
		}
	}
}

func (c Cluster) surveyed(namespace string) bool {
	for row := range kinds.Rows() {
		names := row.HasPods() || row.Kind == kinds.ServiceAccount || row.Kind == kinds.Ingress
		if names && row.Builtin() && !c.Listed(row.Kind, namespace) {
			return false
		}
	}
	return !c.LacksReferrers(namespace)
}

// successorsOf maps a name without Kustomize's hash to the generation that is in use.
func successorsOf(used inventory.Scopes) map[ident.Scope]string {
	successors := map[ident.Scope]string{}
	for scope := range used {
		if stable := ident.StableName(scope.Name); stable != scope.Name {
			key := ident.Scope{Namespace: scope.Namespace, Name: stable}
			successors[key] = max(successors[key], scope.Name)
		}
	}
	return successors
}
