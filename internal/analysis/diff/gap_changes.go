package diff

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// DescribeGaps says of each new or changed gap what the change did to its inputs, and gives it the digest by which a
// reviewer accepts that state. commit is the one that is gated, or is empty.
func DescribeGaps(gaps, base []api.Gap, commit string) {
	for i := range gaps {
		gap := &gaps[i]
		if gap.Status == api.Existing || gap.Tolerated || len(gap.Inputs) == 0 {
			continue
		}
		var earlier []api.GapInput
		for _, was := range base {
			if was.Identity() == gap.Identity() {
				earlier = append(earlier, was.Inputs...)
			}
		}
		added, removed := differingInputs(gap.Inputs, earlier)
		isOnlyDeeper := func(old api.GapInput) bool {
			return slices.ContainsFunc(added, func(in api.GapInput) bool { return in.Digest == old.Digest })
		}
		now, was := outlines(added), outlines(removed)
		gap.Changes = changesBetween(keysOf(was), keysOf(now))
		if slices.ContainsFunc(removed, isOnlyDeeper) {
			gap.Changes = slices.Insert(gap.Changes, 0, api.InputChange{Change: api.NewlyDeployed, OnRights: true})
		}
		state := []string{gap.Identity()}
		for _, outline := range now {
			state = append(state, string(outline.Public[:]))
			// The digest may hold nothing of a Secret's value or a credential. Where the change alters one,
			// the commit stands for it, so that no later commit can alter it again under the same digest.
			isOld := slices.ContainsFunc(was, func(old api.InputOutline) bool { return old.Withheld == outline.Withheld })
			if !isOld && outline.Withheld != [sha256.Size]byte{} {
				state = append(state, "withheld in "+commit)
			}
		}
		for _, change := range gap.Changes {
			state = append(state, change.Of+"\x00"+change.Key)
		}
		gap.Digest = DigestOf(state)
	}
}

// DigestOf stands for some texts, in any order. Its 128 bits fit into a label, and are too many for an author to
// prepare two changes with one digest.
func DigestOf(texts []string) string {
	hash := sha256.New()
	for _, text := range slices.Sorted(slices.Values(texts)) {
		sum := sha256.Sum256([]byte(text))
		hash.Write(sum[:])
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func outlines(inputs []api.GapInput) []api.InputOutline {
	var found []api.InputOutline
	for _, in := range inputs {
		if in.Outline != nil {
			found = append(found, in.Outline())
		}
	}
	return found
}

// keysOf has, for each key, its distinct states in all the outlines.
func keysOf(outlines []api.InputOutline) map[api.InputKey][]api.KeyState {
	keys := map[api.InputKey][]api.KeyState{}
	for _, outline := range outlines {
		for key, state := range outline.Keys {
			if !slices.Contains(keys[key], state) {
				keys[key] = append(keys[key], state)
			}
		}
	}
	return keys
}

func changesBetween(was, now map[api.InputKey][]api.KeyState) []api.InputChange {
	var changes []api.InputChange
	for _, key := range lists.Distinct(slices.Concat(slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(was)))) {
		added := lists.Filter(now[key], func(s api.KeyState) bool { return !slices.Contains(was[key], s) })
		removed := lists.Filter(was[key], func(s api.KeyState) bool { return !slices.Contains(now[key], s) })
		if len(added)+len(removed) == 0 {
			continue
		}
		change := api.InputChange{InputKey: key, Change: api.KeyChanged}
		switch {
		case len(was[key]) == 0:
			change.Change = api.Added
		case len(now[key]) == 0:
			change.Change = api.Removed
		}
		for _, state := range removed {
			change.From = max(change.From, state.Version)
			change.OnRights = change.OnRights || state.OnRights
		}
		for _, state := range added {
			change.To = max(change.To, state.Version)
			change.OnRights = change.OnRights || state.OnRights
		}
		changes = append(changes, change)
	}
	return SortChanges(changes)
}

// SortChanges puts the versions first, and then the other keys that bear on rights.
func SortChanges(changes []api.InputChange) []api.InputChange {
	slices.SortFunc(changes, func(a, b api.InputChange) int {
		return cmp.Or(lists.TrueFirst(a.OnRights, b.OnRights), lists.TrueFirst(a.To != "", b.To != ""), cmp.Compare(a.Of, b.Of), cmp.Compare(a.Key, b.Key))
	})
	return changes
}
