package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"secret-audit/internal/collect"
	"secret-audit/internal/source"
)

// folders maps each overlay to its ServiceAccounts, each written FILE:NAME.
type folders map[string]string

// secondLooks gives, for each overlay that gets a model, the names of the accounts in the head's.
func secondLooks(t *testing.T, before, now folders) map[string]string {
	t.Helper()
	side := func(overlays folders) *clusters {
		c := newClusters(t.Context(), collect.Options{DefaultNamespace: "default"}, true)
		c.restFrom("")
		for name, accounts := range overlays {
			for account := range strings.FieldsSeq(accounts) {
				file, account, _ := strings.Cut(account, ":")
				c.sink(source.Cluster{Name: name}).Object(source.Object{
					APIVersion: "v1",
					Kind:       "ServiceAccount",
					JSON:       fmt.Appendf(nil, `{"metadata": {"name": %q}}`, account),
					Origin:     source.Origin{Via: source.File, Locator: source.At{File: file}},
				})
			}
		}
		return c
	}
	head, base := side(now), side(before)
	sortApart(head, base)
	if _, err := base.finish(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	read, err := head.finish(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	looks := map[string]string{}
	for name, m := range read {
		var accounts []string
		for _, account := range m.Inventory.Accounts {
			accounts = append(accounts, account.ID.Name)
		}
		if name.overlay != "" {
			looks[name.overlay] = strings.Join(slices.Compact(accounts), " ")
		}
	}
	return looks
}

func TestWhichOverlaysAreJudgedTogether(t *testing.T) {
	for name, c := range map[string]struct {
		before, now folders
		want        map[string]string
	}{
		"no change": {
			before: folders{"prod": "base:a", "staging": "base:a s:b"},
			now:    folders{"prod": "base:a", "staging": "base:a s:b"},
		},
		"folders with nothing in common are one cluster": {
			before: folders{"web": "w:a", "infra": "i:b"},
			now:    folders{"web": "w:a w:c", "infra": "i:b"},
		},
		"one base under other names": {
			before: folders{"prod": "base:p", "staging": "base:s", "infra": "i:i", "": "f:f"},
			now:    folders{"prod": "base:p x:x", "staging": "base:s", "infra": "i:i", "": "f:f"},
			want:   map[string]string{"prod": "f i p x"},
		},
		"one object in two files": {
			before: folders{"prod": "p:a", "staging": "s:a s:s"},
			now:    folders{"prod": "p:a p:x", "staging": "s:a s:s"},
			want:   map[string]string{"prod": "a x"},
		},
		"environments that share nothing": {
			before: folders{"clusters/live": "p:p", "clusters/lab": "s:s"},
			now:    folders{"clusters/live": "p:p p:x", "clusters/lab": "s:s"},
			want:   map[string]string{"clusters/live": "p x"},
		},
		"namesakes share a model": {
			before: folders{"a/prod": "a:a", "a/test": "a:b", "b/prod": "b:c", "b/test": "b:d"},
			now:    folders{"a/prod": "a:a a:x", "a/test": "a:b", "b/prod": "b:c b:y", "b/test": "b:d"},
			want:   map[string]string{"a/prod": "a c x y"},
		},
		"an environment is known anywhere in the path": {
			before: folders{"prod/web": "w:a", "test/web": "w:b", "infra-prod/rbac": "i:c", "infra-test/rbac": "i:d"},
			now:    folders{"prod/web": "w:a x:x", "test/web": "w:b", "infra-prod/rbac": "i:c", "infra-test/rbac": "i:d"},
			want:   map[string]string{"prod/web": "a c x"},
		},
		"a new folder of an environment": {
			before: folders{"envs/live/web": "w:a", "envs/lab/rbac": "r:b", "envs/common": "c:c"},
			now:    folders{"envs/live/web": "w:a", "envs/lab/rbac": "r:b", "envs/common": "c:c", "envs/live/jobs": "j:x"},
			want:   map[string]string{"envs/live/jobs": "a c x"},
		},
		"folders of plain manifests": {
			before: folders{"": "prod/f:a staging/f:a staging/f:s roles/f:r"},
			now:    folders{"": "prod/f:a prod/f:x staging/f:a staging/f:s roles/f:r"},
			want:   map[string]string{"prod": "a r x"},
		},
		"a folder that is no longer included": {
			before: folders{"prod": "p:p bundle:b", "infra": "i:i"},
			now:    folders{"prod": "p:p", "bundle": "bundle:b", "infra": "i:i"},
			want:   map[string]string{"prod": "i p"},
		},
		"a deployer that turns to another overlay": {
			before: folders{"apps": "base:base a:a", "b": "base:base b:b"},
			now:    folders{"apps": "base:base b:b", "a": "base:base a:a"},
			want:   map[string]string{"apps": "b base"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := secondLooks(t, c.before, c.now); !maps.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestHundredsOfRivalsAreNotEachJudgedWithAllTheRest(t *testing.T) {
	before, now := folders{"infra": "i:infra"}, folders{"infra": "i:infra"}
	const tenants = 200
	for i := range tenants {
		before[fmt.Sprint("tenant", i)] = "base:a"
		now[fmt.Sprint("tenant", i)] = "base:a base:b"
	}
	looks := secondLooks(t, before, now)
	whole := slices.DeleteFunc(slices.Collect(maps.Values(looks)), func(accounts string) bool { return accounts == "a b" })
	if len(looks) != tenants || len(whole) != mostWholeClusters {
		t.Errorf("%d overlays are judged, %d of them with the rest", len(looks), len(whole))
	}
}
