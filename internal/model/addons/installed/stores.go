package installed

import (
	"slices"

	"secret-audit/internal/model/inventory"
)

// OpenStore is an object of the whole cluster, such as a ClusterSecretStore, from which any namespace can collect Secrets.
type OpenStore struct {
	inventory.Entry
	// Serves stands for what it hands out: the namespace that it reads and the account that it reads as, where it names those.
	Serves []string
}

// OpenStores lists each store once.
func (c *Cluster) OpenStores() []OpenStore {
	var stores []OpenStore
	for _, a := range c.addons {
		for i := range a.Routes {
			r := &a.Routes[i]
			if !r.Collects || r.Each == "" {
				continue
			}
			for s := range a.sites(&r.Case) {
				isListed := slices.ContainsFunc(stores, func(other OpenStore) bool { return other.ID == s.object.ID })
				if isListed || s.object.ID.Namespace != "" || s.holds("") == inventory.No {
					continue
				}
				serves := []string{"at " + s.one(r.At), "as " + s.one(r.AccountIn) + "/" + s.one(r.Account)}
				stores = append(stores, OpenStore{Entry: s.object.Entry, Serves: serves})
			}
		}
	}
	return stores
}
