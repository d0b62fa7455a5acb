package graph

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// This file finds who joins or leaves a group between two inventories. A group stands for its members, so such a change
// edits no binding, and would gain and lose nothing. The side that has the member therefore lends it the group's bindings.

// Membership says that a user is in a group, or that a cloud's principal signs in as a user or into a group.
type Membership struct {
	Member, Of ident.Subject
	// Entry is the OpenShift Group, the list of members or the login that says so.
	*inventory.Entry
	isLogin bool
}

// Left lists the memberships that a later inventory is known to lack. A member who may only be out of sight has not left.
func (g *Graph) Left(after *inventory.Inventory) []Membership {
	isPartial := slices.ContainsFunc(after.Groups, func(group inventory.Group) bool { return group.Partial })
	seesLogins := len(after.LoginsInForce()) > 0 && (len(g.inv.Logins) == 0 || len(after.Logins) > 0)
	return slices.DeleteFunc(g.Joined(after), func(m Membership) bool {
		return m.isLogin && !seesLogins || m.ID.Kind == inventory.MemberList && isPartial
	})
}

// Joined lists the memberships that another inventory is known to lack. It leaves out the members of a group that
// the other inventory does not bind, since the group's own gain or loss says it all.
func (g *Graph) Joined(other *inventory.Inventory) []Membership {
	if len(g.memberships) == 0 {
		return nil
	}
	members, logins := g.membersOfBoundGroups(other), other.LoginsInForce()
	hasLists := slices.ContainsFunc(other.Groups, func(group inventory.Group) bool { return group.ID.Kind == inventory.MemberList })
	hasGroups := slices.ContainsFunc(other.Groups, func(group inventory.Group) bool { return group.ID.Kind == kinds.Group })
	hasExport := g.inv.Cloud == nil || other.Cloud != nil
	var beyond []Membership
	for _, m := range g.memberships {
		switch users, isBound := members[m.Of]; {
		case m.isLogin:
			if hasExport && isNewMapping(m, logins) {
				beyond = append(beyond, m)
			}
		case m.ID.Kind == inventory.MemberList && !hasLists, m.Observed && !hasGroups:
			// The other side does not know who is in the group.
		case isBound && !users.Has(m.Member):
			users.Insert(m.Member) // Several overlays may define the group.
			beyond = append(beyond, m)
		}
	}
	return beyond
}

// membersOfBoundGroups has the known users of each group that an inventory's bindings name.
func (g *Graph) membersOfBoundGroups(inv *inventory.Inventory) map[ident.Subject]sets.Set[ident.Subject] {
	members := map[ident.Subject]sets.Set[ident.Subject]{ident.Masters: {}}
	for i := range inv.Bindings {
		for _, subject := range inv.Bindings[i].Identities() {
			if subject.Kind == ident.KindGroup {
				members[subject] = sets.New[ident.Subject]()
			}
		}
	}
	for _, group := range inv.Groups {
		for _, name := range g.namesOf(ident.Group(group.ID.Name)) {
			if users, isBound := members[name]; isBound {
				for _, user := range group.Users {
					users.Insert(ident.User(user))
				}
			}
		}
	}
	return members
}

// namesOf is a group, and its other name if it is an Entra group.
func (g *Graph) namesOf(group ident.Subject) []ident.Subject {
	if alias, known := g.groupAliases[group]; known {
		return []ident.Subject{group, alias}
	}
	return []ident.Subject{group}
}

// isNewMapping reports whether none of some other logins has EKS take the principal for that user or group.
func isNewMapping(m Membership, others []inventory.Login) bool {
	if !strings.HasPrefix(m.Member.Name, "arn:") || m.Of.Kind == ident.KindNode || m.Of == m.Member {
		return false
	}
	arn := inventory.CanonicalARN(m.Member.Name)
	return !slices.ContainsFunc(others, func(other inventory.Login) bool {
		return inventory.CanonicalARN(other.Principal.Name) == arn && slices.Contains(identitiesOf(&other, []ident.Subject{m.Of}), m.Of)
	})
}

// lendToChangedMembers gives each member that the other side of a comparison lacks its group's bindings, as its own.
func (b *builder) lendToChangedMembers() {
	var changed []Membership
	switch {
	case b.opts.Before != nil:
		changed = b.Joined(b.opts.Before)
	case b.opts.After != nil:
		changed = b.Left(b.opts.After)
	}
	for _, m := range changed {
		who, group := b.principals[m.Member], b.principals[m.Of]
		for i := range who.edges {
			if e := &who.edges[i]; e.member && e.to == group.vertex {
				e.outside = true // Otherwise the group would stand for this member too.
			}
		}
		for _, held := range group.grants {
			// A username brings no cloud's grant to whoever signs in under it.
			if held.builtin && m.Of != ident.Masters || held.borrowed() || held.ofCloud() && m.isLogin {
				continue
			}
			own := *held
			own.principal = who
			own.builtin = false
			own.subject = &inventory.Subject{BindingSubject: held.subject.BindingSubject, Location: m.Location}
			who.hold(b.slabs.grants.Add(own))
		}
	}
}

// Lenders lists the groups whose bindings a subject has because it joins or leaves them. It is empty where a binding
// names the subject itself, since the groups then do not account for all that it reaches.
func (g *Graph) Lenders(s ident.Subject) []ident.Subject {
	who := g.principals[s]
	if who == nil || len(who.groups) == 0 {
		return nil
	}
	var lenders []ident.Subject
	for _, held := range who.grants {
		switch {
		case held.binding == nil:
		case !held.borrowed():
			return nil
		default:
			group, _ := held.binding.Identity(*held.subject)
			lenders = lists.AppendNew(lenders, group)
		}
	}
	return lenders
}
