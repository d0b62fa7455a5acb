package addons

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestATagIsInARangeOrNotOrUnknown(t *testing.T) {
	flaw := Setting{Versions: ">=1.9.0 <1.14.5 || 1.15.0"}
	for tag, want := range map[string]string{
		"v1.9.0":                On,
		"1.8.9":                 "",
		"v1.14.5":               "",
		"v1.15.0":               On,
		"nginx-1.9.6-hardened1": On,
		"1.11.3-debian-12-r0":   On,
		"v1.12":                 On,
		"v1.14":                 Unknown,
		"v1.14.5-rc.1":          Unknown,
		"v1.17.0-beta.0":        "",
		"latest":                Unknown,
		"":                      Unknown,
		"v0.0.0":                Unknown,
		"2026.01.5":             Unknown,
		"ubuntu-22.04":          Unknown,
		"1.2.3.4":               Unknown,
		"v1":                    Unknown,
	} {
		if got := strings.Join(flaw.InVersion(VersionOf(tag)), ""); got != want {
			t.Errorf("%q is %q, want %q", tag, got, want)
		}
	}
}

// A version has a change if it follows the bound of its own line, or the last bound.
func TestBeforeFollowsEachLineOfReleases(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It is meant to repeat.
	draw := func() []int { return []int{1 + random.IntN(2), random.IntN(3), random.IntN(3)} }
	text := func(v []int) string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }
	for range 500 {
		first, last, v := draw(), draw(), draw()
		if slices.Compare(first[:2], last[:2]) >= 0 {
			continue
		}
		changed := slices.Compare(v, last) >= 0 || slices.Equal(v[:2], first[:2]) && v[2] >= first[2]
		setting := Setting{Before: []string{text(first), text(last)}}
		if got := setting.InVersion(text(v)); slices.Equal(got, []string{On}) == changed {
			t.Errorf("%s before %v is %q", text(v), setting.Before, got)
		}
	}
}
