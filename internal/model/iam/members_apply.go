package iam

import (
	"maps"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/util/english"
)

func (m *memberLists) groups() []inventory.Group {
	var groups []inventory.Group
	isPartial := len(m.gaps()) > 0
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		entry := inventory.Entry{ID: ident.Object{Kind: inventory.MemberList, Name: name}, Location: m.byName[name].at}
		users, nested := m.within(name)
		groups = append(groups, inventory.Group{Entry: entry, Users: users, Nested: nested, Partial: isPartial})
	}
	return groups
}

// notes tell of what was not used. An identity provider has many groups that no cluster binds, so those are named only
// where they look like one that is bound.
func (m *memberLists) notes(inv *inventory.Inventory) []string {
	bound, alike := boundGroups(inv), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(bound)) {
		if m.byName[name] == nil && !strings.HasPrefix(name, "system:") {
			alike[bareName(name)] = name
		}
	}
	var notes, near []string
	used := false
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		used = used || bound[name]
		if other, found := alike[bareName(name)]; found && !bound[name] {
			near = append(near, name+" is not "+other)
		}
	}
	files := english.Some(m.files, mostNamed)
	if len(near) > 0 {
		notes = append(notes, "The groups of "+files+" must be spelt as bindings spell them: "+english.Some(near, mostNamed)+".")
	} else if !used {
		notes = append(notes, "No binding names a group of "+files+".")
	}
	return notes
}

// gaps are the memberships that the lists show to exist, and do not spell out.
func (m *memberLists) gaps() []api.Gap {
	var gaps []api.Gap
	add := func(what, why, hint string) {
		gaps = append(gaps, api.Gap{What: what, Reason: api.Unexported, Why: why, Hint: hint, Kind: inventory.MemberList, Tolerated: true})
	}
	var unlisted []string
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		for _, nested := range m.byName[name].nested {
			if m.byName[nested] == nil && !slices.Contains(unlisted, nested) {
				unlisted = append(unlisted, nested)
			}
		}
	}
	if len(unlisted) > 0 {
		add("nested groups of "+english.Some(m.files, mostNamed), "their members are not listed: "+english.Some(unlisted, mostNamed), "list their members too")
	}
	if len(m.groupless) > 0 {
		add("members without a group", "left out for naming no group: "+english.Count(len(m.groupless), "row")+", from "+m.groupless[0].String()+" on", "name the group in each row")
	}
	return gaps
}

// bareName is a group's name without its letter case and without the prefix that an API server may add, such as oidc:.
func bareName(name string) string { return strings.ToLower(name[strings.LastIndex(name, ":")+1:]) }

func boundGroups(inv *inventory.Inventory) map[string]bool {
	bound := map[string]bool{ident.Masters.Name: true}
	for i := range inv.Bindings {
		for _, subject := range inv.Bindings[i].Identities() {
			if subject.Kind == ident.KindGroup {
				bound[subject.Name] = true
			}
		}
	}
	for _, login := range inv.LoginsInForce() {
		if login.Principal.Kind == ident.KindGroup && len(login.Groups) > 0 {
			id := string(login.Groups[0])
			if bound[id] || bound[login.Principal.Name] {
				bound[id], bound[login.Principal.Name] = true, true
			}
		}
	}
	return bound
}
