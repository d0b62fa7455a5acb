package remediation

import (
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/model/rbac"
)

// A cloud's grant is a binding in each of its namespaces, and the cloud's command takes them all at once.

// sameGrant reports whether two bindings stand for one grant.
func sameGrant(a, b *inventory.Binding) bool {
	return a.Cloud != nil && a.ID.Kind == b.ID.Kind && a.ID.Name == b.ID.Name
}

// revocation is the one edit of the grant that a binding stands for.
func (p *Planner) revocation(at boundSubject) edit {
	own := p.index.bySubject[at.subject]
	first := slices.IndexFunc(own, func(i int) bool { return sameGrant(&p.inv.Bindings[at.binding], &p.inv.Bindings[i]) })
	return edit{action: revokeGrant, object: own[first], subject: at.subject}
}

func (p *Planner) describeRevocation(c *api.Change, e edit) {
	grant := p.inv.Bindings[e.object].Cloud
	c.Object.Namespace = ""
	c.Text = "take " + grant.String() + " from " + e.subject.String()
	c.Command = grant.Revoke
}

// isSharedAdminGrant holds for a grant by which several people may administer the cluster: that of a group, or of an IAM role.
func isSharedAdminGrant(b *inventory.Binding, holder ident.Subject, roles rbac.Roles) bool {
	role := roles[b.Role]
	shared := holder.Kind == ident.KindGroup || strings.Contains(holder.Name, ":role/")
	administers := role != nil && role.Allows(rbac.Request{Verb: "bind", Group: kinds.RBACGroup, Resource: "clusterroles"})
	return b.Cloud != nil && shared && administers
}
