package extract

import (
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/slab"
)

// lists are those of an Inventory, while they grow.
type lists struct {
	clusterIDs slab.List[inventory.ClusterID]
	listings   slab.List[inventory.Listing]
	unlisted   slab.List[inventory.Unlisted]
	links      slab.List[inventory.Link]
	readings   slab.List[inventory.AddonFields]
	roles      slab.List[inventory.Role]
	bindings   slab.List[inventory.Binding]
	accounts   slab.List[inventory.Account]
	secrets    slab.List[inventory.DataObject]
	configMaps slab.List[inventory.DataObject]
	namespaces slab.List[inventory.Namespace]
	nodes      slab.List[inventory.Node]
	groups     slab.List[inventory.Group]
	logins     slab.List[inventory.Login]
	claims     slab.List[inventory.Claim]
	volumes    slab.List[inventory.Volume]
	workloads  slab.List[inventory.Workload]
}

func (l *lists) copyTo(inv *inventory.Inventory) {
	inv.ClusterIDs = l.clusterIDs.Slice()
	inv.Listings = l.listings.Slice()
	inv.Unlisted = l.unlisted.Slice()
	inv.Links = l.links.Slice()
	inv.Readings = l.readings.Slice()
	inv.Roles = l.roles.Slice()
	inv.Bindings = l.bindings.Slice()
	inv.Accounts = l.accounts.Slice()
	inv.Secrets = l.secrets.Slice()
	inv.ConfigMaps = l.configMaps.Slice()
	inv.Namespaces = l.namespaces.Slice()
	inv.Nodes = l.nodes.Slice()
	inv.Groups = l.groups.Slice()
	inv.Logins = l.logins.Slice()
	inv.Claims = l.claims.Slice()
	inv.Volumes = l.volumes.Slice()
	inv.Workloads = l.workloads.Slice()
}
