package snapshot

import (
	"slices"
	"testing"

	"secret-audit/internal/api"
	"secret-audit/internal/model"
	"secret-audit/internal/model/inventory"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/lists"
)

func TestWhatAnOlderSnapshotDidNotSeeIsAGap(t *testing.T) {
	live := func(listed ...string) *inventory.Inventory {
		inv := &inventory.Inventory{Version: "v1.34.0"}
		for _, kind := range listed {
			inv.Listings = append(inv.Listings, inventory.Listing{Kind: kind})
		}
		return inv
	}
	for name, c := range map[string]struct {
		stored      model.Model
		gaps, notes []string
	}{
		"files":      {stored: model.Model{Inventory: &inventory.Inventory{}, Notes: []string{"A remark."}}, notes: []string{"A remark."}},
		"all listed": {stored: model.Model{Inventory: live(kinds.ConfigMap, kinds.Ingress, kinds.Secret)}},
		"skipped, with a note or without": {
			stored: model.Model{Inventory: live(kinds.ConfigMap), Notes: []string{"Secrets were skipped, so the routes through existing token Secrets are unknown."}},
			gaps:   []string{"ingresses", "secrets"},
		},
		"forbidden, which is a gap already": {
			stored: model.Model{Inventory: live(kinds.ConfigMap, kinds.Ingress), Gaps: []api.Gap{{What: "secrets in prod", Kind: kinds.Secret, Tolerated: true}}},
			gaps:   []string{"secrets in prod"},
		},
		"unlisted": {
			stored: model.Model{
				Inventory: &inventory.Inventory{Unlisted: []inventory.Unlisted{
					{Kind: "StorageClass"}, {Group: "example.com", Kind: "Widget"}, {Group: "example.org", Kind: "*"}, {Group: "*", Kind: "*"},
				}},
				Notes: []string{"These could not be listed in the whole cluster: widgets.example.com. What they hold or name is unknown."},
			},
			gaps: []string{"*.example.org", "custom-resources", "storageclasses", "widgets.example.com"},
		},
		"an encrypted backup": {
			stored: model.Model{Inventory: &inventory.Inventory{}, Notes: []string{"Encrypted Secrets in etcd.db are known by name only."}},
			gaps:   []string{"Secret objects in etcd.db"},
		},
		"a part of an export": {
			stored: model.Model{Inventory: &inventory.Inventory{Cloud: &inventory.Cloud{Notes: []string{"No export lists the cluster's access entries, so there may be more."}}}},
			gaps:   []string{"the list of access entries"},
		},
	} {
		// The second round stands for a snapshot that has these gaps.
		for range 2 {
			restoreGaps(&c.stored)
			var gaps []string
			for _, gap := range c.stored.Gaps {
				gaps = append(gaps, gap.What)
				if !gap.Tolerated {
					t.Errorf("%s: %s would change an exit code", name, gap.What)
				}
			}
			if notes := lists.Strings(c.stored.AllNotes()); !slices.Equal(gaps, c.gaps) || !slices.Equal(notes, c.notes) {
				t.Errorf("%s: got the gaps %q and the notes %q", name, gaps, notes)
			}
		}
	}
}
