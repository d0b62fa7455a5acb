package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

// This file puts people into groups, wherever that is known from: OpenShift's Groups, a list of members, aws-auth, a
// cloud's exports, an audit log or the question. A cloud's principal is a member of the username that it signs in under too.

// Seen is what audit logs show of their callers.
type Seen struct {
	// Members has the usernames in each group.
	Members map[string][]string
	// Principals has the ARNs or object IDs behind a subject.
	Principals map[ident.Subject][]string
}

// domainPrefix starts the name of the group of everyone whose address is in a domain, as Google Cloud IAM has them.
const domainPrefix = "domain:"

// join makes one identity a member of another. It is outside unless the cluster itself or the question says so.
func (b *builder) join(member, of ident.Subject, outside bool) {
	who, group := b.identity(member), b.identity(of)
	if who == group || slices.Contains(who.groups, group) || slices.Contains(member.ImpliedGroups(), of) {
		return
	}
	who.edges = append(who.edges, edge{to: group.vertex, member: true, outside: outside})
	if of.Kind == ident.KindNode {
		return // A node's role may be any of thousands, and their rights do not add up.
	}
	who.groups = append(who.groups, group)
	// An Entra group and its object ID are one group.
	if member.Kind == ident.KindGroup {
		return
	}
	if alias, known := b.groupAliases[of]; known {
		b.join(member, alias, outside)
	}
}

// listMember is join for a member that is shown under its group.
func (b *builder) listMember(member, of ident.Subject, outside bool) {
	b.join(member, of, outside)
	if member == of || of.Kind == ident.KindNode {
		return
	}
	b.members[of] = append(b.members[of], member.Username())
	if alias, known := b.groupAliases[of]; known {
		b.members[alias] = append(b.members[alias], member.Username())
	}
}

func (b *builder) addMembers() {
	logins := b.inv.LoginsInForce()
	b.indexLogins(logins)
	b.addGroupMembers()
	b.addLoginMembers(logins)
	b.lendToChangedMembers()
	for _, group := range slices.Sorted(maps.Keys(b.opts.Seen.Members)) {
		for _, name := range b.opts.Seen.Members[group] {
			if user := ident.User(name); isUser(user) {
				b.listMember(user, ident.Group(group), true)
			}
		}
	}
	b.addAsked(logins)
	for _, member := range slices.SortedFunc(maps.Keys(b.opts.Groups), ident.Subject.Compare) {
		for _, name := range b.opts.Groups[member] {
			b.join(member, ident.Group(name), false)
		}
	}
	b.addDomains()
	for group, names := range b.members {
		b.members[group] = lists.SortedSet(names)
	}
}

// addGroupMembers puts the users of OpenShift's Groups and of lists of members into their groups.
func (b *builder) addGroupMembers() {
	for i := range b.inv.Groups {
		group := &b.inv.Groups[i]
		of := ident.Group(group.ID.Name)
		for _, nested := range group.Nested {
			b.join(ident.Group(nested), of, true)
		}
		for _, user := range group.Users {
			b.listMember(ident.User(user), of, group.ID.Kind != kinds.Group)
			for _, name := range b.namesOf(of) {
				b.memberships = append(b.memberships, Membership{Member: ident.User(user), Of: name, Entry: &group.Entry})
			}
		}
	}
}

func (b *builder) indexLogins(logins []inventory.Login) {
	if len(logins) == 0 {
		return
	}
	b.groupAliases = map[ident.Subject]ident.Subject{}
	b.byCloudID = map[string]ident.Subject{}
	for _, login := range logins {
		switch {
		case login.Principal.Kind == ident.KindGroup && len(login.Groups) > 0:
			id := ident.Group(string(login.Groups[0]))
			b.groupAliases[id], b.groupAliases[login.Principal] = login.Principal, id
		case strings.HasPrefix(login.Principal.Name, "arn:"):
			b.byCloudID[inventory.CanonicalARN(login.Principal.Name)] = login.Principal
		default:
			b.byCloudID[strings.ToLower(login.Principal.Name)] = login.Principal
			b.byCloudID[strings.ToLower(cmp.Or(string(login.Username), login.Principal.Name))] = login.Principal
		}
	}
}

// addLoginMembers puts each principal into its username and groups. A template stands for those that the input names.
func (b *builder) addLoginMembers(logins []inventory.Login) {
	if len(logins) == 0 {
		return
	}
	named := b.sortedSubjects()
	for i := range logins {
		login := &logins[i]
		b.identity(login.Principal)
		for _, of := range identitiesOf(login, named) {
			if login.Principal.Kind == ident.KindGroup {
				b.join(login.Principal, of, true)
				continue
			}
			b.listMember(login.Principal, of, true)
			b.memberships = append(b.memberships, Membership{Member: login.Principal, Of: of, Entry: &login.Entry, isLogin: true})
		}
	}
}

// identitiesOf lists the users, nodes and groups that a login is or may be.
func identitiesOf(login *inventory.Login, named []ident.Subject) []ident.Subject {
	var all []ident.Subject
	add := func(t inventory.Template, subject func(string) ident.Subject, nameOf func(ident.Subject) string) {
		switch {
		case t == "":
		case t.IsName():
			all = append(all, subject(string(t)))
		default:
			matches := t.Matcher()
			for _, s := range named {
				if matches(nameOf(s)) || s == ident.AnyNode && t.Fixed() == strings.TrimSuffix(nameOf(s), ident.Any) && nameOf(s) != "" {
					all = append(all, s)
				}
			}
		}
	}
	add(login.Username, ident.User, ident.Subject.Username)
	for _, group := range login.Groups {
		add(group, ident.Group, func(s ident.Subject) string {
			if s.Kind != ident.KindGroup {
				return ""
			}
			return s.Name
		})
	}
	return all
}

// addAsked joins the user that is asked about to the principals that it is a spelling, a session or a username of.
func (b *builder) addAsked(logins []inventory.Login) {
	asked := b.opts.Asked
	cloudIDs := b.opts.Seen.Principals[asked]
	if !isUser(asked) {
		return
	}
	principals := b.PrincipalsOf(asked, cloudIDs)
	for _, login := range logins {
		// A session's name alone could be anyone's.
		if len(cloudIDs) == 0 && login.Username.Fixed() != "" && login.Username.Matcher()(asked.Name) {
			principals = append(principals, login.Principal)
		}
	}
	for _, principal := range principals {
		groups := slices.Clone(b.identity(principal).groups)
		b.join(asked, principal, true)
		for _, group := range groups {
			b.join(asked, *group.subject, true)
		}
	}
}

// PrincipalsOf lists the cloud's principals, other than itself, that a user is: by its name, or by the ARNs and object
// IDs that a log shows behind it.
func (g *Graph) PrincipalsOf(user ident.Subject, ids []string) []ident.Subject {
	if len(g.byCloudID) == 0 {
		return nil
	}
	var found []ident.Subject
	for _, id := range append([]string{user.Name}, ids...) {
		if principal, known := g.byCloudID[inventory.CanonicalARN(id)]; known && principal != user && !slices.Contains(found, principal) {
			found = append(found, principal)
		}
	}
	return found
}

func (b *builder) addDomains() {
	if b.inv.Cloud == nil {
		return
	}
	for _, s := range append(b.sortedSubjects(), b.opts.Asked) {
		_, domain, _ := strings.Cut(s.Name, "@")
		if group := ident.Group(domainPrefix + strings.ToLower(domain)); isUser(s) && b.principals[group] != nil {
			b.listMember(s, group, true)
		}
	}
}

// byName is what an impersonation or a certificate makes of a subject. A user's name brings the bindings that name it,
// and neither the groups of that person nor a cloud's grants.
func (b *builder) byName(s ident.Subject) *principal { return b.nameOf(b.identity(s)) }

// nameOf is byName for a subject's principal.
func (b *builder) nameOf(who *principal) *principal {
	s := *who.subject
	hasGroups := slices.ContainsFunc(who.edges, func(e edge) bool { return e.outside || isUser(s) && e.member && e.to != who.parent.vertex })
	hasLogins := b.inv.Cloud != nil || len(b.inv.Logins) > 0
	hasPersonalGrants := hasLogins && slices.ContainsFunc(who.grants, (*grant).personal)
	if who.parent == nil || !hasGroups && !hasPersonalGrants {
		return who
	}
	if nameOnly := b.nameOnly[s]; nameOnly != nil {
		return nameOnly
	}
	nameOnly := b.slabs.principals.Add(principal{vertex: b.newVertex(), parent: who.parent})
	nameOnly.subject = who.subject
	nameOnly.edges = append(nameOnly.edges, edge{to: who.parent.vertex, member: true})
	for _, held := range who.grants {
		if held.binding != nil && !held.personal() {
			own := *held
			own.principal = nameOnly
			nameOnly.hold(b.slabs.grants.Add(own))
		}
	}
	b.nameOnly[s] = nameOnly
	b.unexpanded = append(b.unexpanded, nameOnly)
	return nameOnly
}

// GroupsOf lists the groups that a subject is known to be in, other than those that its name implies.
func (g *Graph) GroupsOf(s ident.Subject) []string {
	var names []string
	if who := g.principals[s]; who != nil {
		for _, group := range who.groups {
			if group.subject.Kind == ident.KindGroup {
				names = append(names, group.subject.Name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// AllGroupsOf lists the groups that a subject's name implies, narrowest first, and then those of GroupsOf.
func (g *Graph) AllGroupsOf(s ident.Subject) []ident.Subject {
	return append(s.ImpliedGroups(), lists.Map(g.GroupsOf(s), ident.Group)...)
}

// IsMappedARN reports whether a user is an IAM role or user of AWS, whose groups are all in its mapping.
func (g *Graph) IsMappedARN(s ident.Subject) bool {
	return strings.HasPrefix(s.Name, "arn:") && g.byCloudID[inventory.CanonicalARN(s.Name)].Name != ""
}

// Members lists the usernames and principals that are known to be in a group, or to sign in as a user.
func (g *Graph) Members(s ident.Subject) []string { return g.members[s] }
