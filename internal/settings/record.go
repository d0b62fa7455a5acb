package settings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// Record lists the entries that decide what a report says, for a snapshot to keep. Their wording is a stored format:
// to change it makes every entry look edited against an earlier snapshot.
//
// It has no free text, which may hold anything: no reason, no address, and of parameters only the names.
func (s *Settings) Record() []api.SettingsEntry {
	return lists.Map(s.entries(), func(c api.SettingsChange) api.SettingsEntry { return c.SettingsEntry })
}

// ChangesSince compares the settings with an earlier Record. The order of entries does not count.
func (s *Settings) ChangesSince(earlier []api.SettingsEntry) []api.SettingsChange {
	before, now := sets.New(earlier...), sets.New(s.Record()...)
	var changes []api.SettingsChange
	for _, entry := range earlier {
		if !now.Has(entry) {
			changes = append(changes, api.SettingsChange{Change: api.Removed, SettingsEntry: entry})
		}
	}
	for _, added := range s.entries() {
		if !before.Has(added.SettingsEntry) {
			changes = append(changes, added)
		}
	}
	// The two halves of an edit then stand together.
	slices.SortStableFunc(changes, func(a, b api.SettingsChange) int { return cmp.Compare(a.Section, b.Section) })
	return changes
}

// entries gives each entry as the change that adds it.
func (s *Settings) entries() []api.SettingsChange {
	var all []api.SettingsChange
	add := func(section, reason string, fields ...string) {
		if text := strings.Join(lists.AppendNew(nil, fields...), ", "); text != "" {
			all = append(all, api.SettingsChange{Change: api.Added, SettingsEntry: api.SettingsEntry{Section: section, Entry: text}, Reason: reason})
		}
	}
	for _, e := range s.Exceptions {
		add("exceptions", e.Reason, field("rule", e.Rule), field("object", e.Object), field("field", e.Field), field("subject", e.Subject),
			listField("secrets", e.Secrets), field("expires", e.Expires))
	}
	for _, e := range s.Expected {
		add("expected", e.Reason, listField("subjects", e.Subjects), field("addon", e.Addon), field("namespace", e.Namespace),
			listField("secrets", e.Secrets), field("namespaces", e.Namespaces), field("expires", e.Expires))
	}
	for _, p := range s.Protect {
		allowed := slices.Concat(p.Allow, lists.Map(p.AllowAddons, func(name string) string { return "addon:" + name }))
		if p.AllowExpected {
			allowed = append(allowed, "expected")
		}
		add("protect", "", field("secrets", p.Secrets.String()), listField("allow", allowed))
	}
	for _, id := range slices.Sorted(maps.Keys(s.Rules)) {
		add("rules", "", field(id, cmp.Or(string(s.Rules[id].Severity), "off")))
	}
	add("owners", "", field("label", s.Owners.Label), field("annotation", s.Owners.Annotation))
	add("gaps", "", string(s.Gaps))
	for _, pattern := range s.Exclude {
		add("exclude", "", pattern)
	}
	for _, t := range s.Targets {
		add("targets", "", field("name", t.Name), listField("paths", t.Paths))
	}
	for _, addon := range s.Addons {
		add("addons", "", field("name", addon.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Parameters)) {
		add("parameters", "", name)
	}
	return lists.DistinctBy(all, func(c api.SettingsChange) api.SettingsEntry { return c.SettingsEntry })
}

// field is empty where there is no value.
func field(key, value string) string {
	if value == "" {
		return ""
	}
	return key + ": " + value
}

func listField(key string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return field(key, "["+strings.Join(lists.SortedSet(values), ", ")+"]")
}
