package extract

import (
	"secret-audit/internal/chunks"
	"secret-audit/internal/inventory"
)

// lists are those of an Inventory, while they grow.
type lists struct {
	listings   chunks.List[inventory.Listing]
	unlisted   chunks.List[inventory.Unlisted]
	links      chunks.List[inventory.Link]
	readings   chunks.List[inventory.Reading]
	roles      chunks.List[inventory.Role]
	bindings   chunks.List[inventory.Binding]
	accounts   chunks.List[inventory.Account]
	secrets    chunks.List[inventory.Store]
	configMaps chunks.List[inventory.Store]
	namespaces chunks.List[inventory.Namespace]
	nodes      chunks.List[inventory.Node]
	groups     chunks.List[inventory.Group]
	logins     chunks.List[inventory.Login]
	claims     chunks.List[inventory.Claim]
	volumes    chunks.List[inventory.Volume]
	workloads  chunks.List[inventory.Workload]
}

func (l *lists) copyTo(inv *inventory.Inventory) {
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
