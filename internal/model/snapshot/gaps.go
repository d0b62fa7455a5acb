package snapshot

import (
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
)

// restoreGaps gives a stored model the gaps that its writer recorded only as a note, as an entry of unlisted, or by
// leaving a kind out of listings. It changes nothing in a model that has those gaps.
func restoreGaps(m *model.Model) {
	inv := m.Inventory
	m.Notes = gapsFromNotes(m, m.Notes)
	if inv.Cloud != nil {
		inv.Cloud.Notes = gapsFromNotes(m, inv.Cloud.Notes)
	}
	hasGap := func(group, kind string) bool {
		return slices.ContainsFunc(m.Gaps, func(g api.Gap) bool { return g.Group == group && g.Kind == kind })
	}
	for _, unlisted := range inv.Unlisted {
		if !hasGap(unlisted.Group, unlisted.Kind) {
			m.AddGaps(model.UnlistedGap(inv, unlisted))
		}
	}
	if askedServer := inv.Version != "" && len(inv.Listings) > 0; !askedServer {
		return
	}
	for _, kind := range []string{kinds.Secret, kinds.ConfigMap, kinds.Ingress} {
		listed := slices.ContainsFunc(inv.Listings, func(l inventory.Listing) bool { return l.Kind == kind })
		if !listed && !hasGap("", kind) {
			m.AddGaps(model.SkippedGap(kinds.Type{Kind: kind}.GuessResource()))
		}
	}
}

// restatedNote matches the stored notes that say what unlisted and listings say too.
var restatedNote = regexp.MustCompile(`^(These could not be listed in the whole cluster: |(Secrets|ConfigMaps) were skipped, so |The custom resources in .* are not read\.)`)

// storedNotes are the other stored notes that stand for a gap. $1 in What is the pattern's group.
var storedNotes = []struct {
	pattern *regexp.Regexp
	gap     api.Gap
}{
	{regexp.MustCompile(`^Encrypted Secrets in (.*) are known by name only`), api.Gap{What: "Secret objects in $1", Reason: api.Unlisted, Kind: kinds.Secret}},
	{regexp.MustCompile(`^(.*): Flux could not substitute`), api.Gap{What: "$1", Reason: api.Unrendered}},
	{regexp.MustCompile(`^A download that names a range`), api.Gap{What: "newer versions of cached downloads", Reason: api.Stale}},
	{regexp.MustCompile(`^No export has the username and groups of`), api.Gap{What: "the groups of some access entries", Reason: api.Unexported}},
	{regexp.MustCompile(`^No export lists the cluster's access entries`), api.Gap{What: "the list of access entries", Reason: api.Unexported}},
	{regexp.MustCompile(`^The export lacks what folders`), api.Gap{What: "the IAM policies of folders and the organization", Reason: api.Unexported}},
	{regexp.MustCompile(`^Some groups of (.*) hold groups whose members`), api.Gap{What: "nested groups of $1", Reason: api.Unexported, Kind: inventory.MemberList}},
	{regexp.MustCompile(`^Left out for naming a member and no group`), api.Gap{What: "members without a group", Reason: api.Unexported, Kind: inventory.MemberList}},
}

// gapsFromNotes adds the gaps that some notes stand for, and returns the notes that remain.
func gapsFromNotes(m *model.Model, notes []string) []string {
	return slices.DeleteFunc(notes, func(note string) bool {
		for _, stored := range storedNotes {
			match := stored.pattern.FindStringSubmatchIndex(note)
			if match == nil {
				continue
			}
			gap := stored.gap
			gap.What = string(stored.pattern.ExpandString(nil, gap.What, note, match))
			gap.Why = strings.TrimSuffix(note, ".")
			gap.Tolerated = true
			m.AddGaps(gap)
			return true
		}
		return restatedNote.MatchString(note)
	})
}
