package diff

import (
	"crypto/sha256"
	"testing"

	"github.com/google/go-cmp/cmp"

	"secret-audit/internal/api"
)

func gap(name, version string, inputs ...byte) api.Gap {
	g := api.Gap{What: name + version, Name: name}
	for _, input := range inputs {
		g.Inputs = append(g.Inputs, api.GapInput{Digest: [sha256.Size]byte{input}})
	}
	return g
}

func TestStatusesOfGaps(t *testing.T) {
	type (
		gaps     = []api.Gap
		statuses = []api.Status
	)
	mesh := gap("mesh", "@1", 1)
	for _, c := range []struct {
		name       string
		head, base gaps
		want       statuses
	}{
		{"untouched", gaps{mesh}, gaps{mesh}, statuses{api.Existing}},
		{"without inputs on both sides", gaps{gap("pods", "")}, gaps{gap("pods", "")}, statuses{api.Existing}},
		{"deployed fewer times", gaps{mesh}, gaps{gap("mesh", "@1", 1, 2)}, statuses{api.Existing}},
		{"moved", gaps{gap("moved", "@1", 1)}, gaps{mesh}, statuses{api.Existing}},
		{"other inputs", gaps{gap("mesh", "@1", 2)}, gaps{mesh}, statuses{api.Changed}},
		{"another version", gaps{gap("mesh", "@2", 2)}, gaps{mesh}, statuses{api.Changed}},
		{"deployed once more", gaps{gap("mesh", "@1", 1, 1)}, gaps{mesh}, statuses{api.Changed}},
		{"against a snapshot", gaps{mesh}, gaps{gap("mesh", "@1")}, statuses{api.Changed}},
		{"not in the base", gaps{mesh}, nil, statuses{api.New}},
		{"copied", gaps{gap("copy", "@1", 1), mesh}, gaps{mesh}, statuses{api.New, api.Existing}},
		{"a second version beside the first", gaps{gap("mesh", "@2", 2), mesh}, gaps{mesh}, statuses{api.New, api.Existing}},
		{"no inputs are no sign of a move", gaps{gap("pods", "")}, gaps{gap("nodes", "")}, statuses{api.New}},
	} {
		var got statuses
		for _, g := range Gaps(c.head, c.base) {
			got = append(got, g.Status)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}
