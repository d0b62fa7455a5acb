package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Finding is a finding while it is being worked on. A report gets a pointer to the api.Finding in it, so none is copied.
type Finding struct {
	api.Finding
	// Key tells apart findings of one rule on the same object and field. It goes into the fingerprint.
	Key string
	// Marks stand, in memory only, for the values that the finding rests on.
	Marks []uint64
	// FewSecrets are the patterns that an exception for an access finding would have to name, where those are few.
	FewSecrets []string
	// NarrowedBy holds the index in the settings of each exception that names some of an access finding's Secrets.
	NarrowedBy []int
	// Rank is 1 for the worst of a subject's findings that compete, of which only one is shown. It is 0 for any other finding.
	Rank int32
	// CoveredByWorse is set when the findings of a lower Rank are about all of this one's Secrets.
	CoveredByWorse bool
	// NarrowedAway is set when the exceptions of NarrowedBy accept all its Secrets. Otherwise the finding tells of the rest alone.
	NarrowedAway bool
	// OfProtected is set on an access finding about the Secrets that protect forbids its subject.
	OfProtected bool
	// Widened marks an access finding as new although its subject had it before.
	Widened bool
	// Inexact marks a finding from a snapshot of version 1, which spelt fields by other rules than today's.
	Inexact bool
}

// UnmarshalJSONFrom reads the released fields alone, which are all that is written.
func (f *Finding) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return json.UnmarshalDecode(decoder, &f.Finding)
}

// Place is what a finding is about, without its key. It leaves out all that an edit nearby, a restart or a new hash
// suffix changes. No value goes into it, and no API group, since released fingerprints have none.
type Place string

// Place is what the finding is about in its own target.
func (f *Finding) Place() Place { return f.placeIn(f.Target) }

func (f *Finding) placeIn(target string) Place {
	parts := []string{f.Rule, target, f.Subject.String()}
	if !f.IsAccess() {
		kind, name, _ := strings.Cut(f.Field, "/")
		parts = []string{f.Rule, target, f.Object.Kind, f.Object.Namespace, ident.StableName(f.Object.Name), kind, ident.StableName(name)}
	}
	return Place(strings.Join(parts, "\x00"))
}

// SetCrossClusterID sets that field, and returns the text that it is a digest of.
func (f *Finding) SetCrossClusterID() string {
	text := string(f.placeIn("")) + "\x00" + f.Key
	sum := sha256.Sum256([]byte(text))
	f.CrossClusterID = binary.BigEndian.Uint64(sum[:])
	return text
}

// SortAndFingerprint sorts findings, worst first, drops repeats and gives each its fingerprint.
func SortAndFingerprint(findings []*Finding) []*Finding {
	slices.SortFunc(findings, (*Finding).Compare)
	findings = slices.CompactFunc(findings, func(a, b *Finding) bool { return a.Compare(b) == 0 })
	occurrences := make(map[[sha256.Size]byte]int, len(findings))
	for _, f := range findings {
		sum := sha256.Sum256([]byte(string(f.Place()) + "\x00" + f.Key))
		occurrences[sum]++
		if occurrences[sum] > 1 {
			sum = sha256.Sum256(strconv.AppendInt(sum[:], int64(occurrences[sum]), 10))
		}
		f.Fingerprint = hex.EncodeToString(sum[:16])
	}
	return findings
}

// Compare orders findings by severity, rule and object.
func (f *Finding) Compare(g *Finding) int {
	if f.Severity != g.Severity {
		return f.Severity.Rank() - g.Severity.Rank()
	}
	if f.Rule != g.Rule || f.Target != g.Target || f.Subject != g.Subject {
		return cmp.Or(cmp.Compare(f.Rule, g.Rule), cmp.Compare(f.Target, g.Target), f.Subject.Compare(g.Subject))
	}
	if order := f.Object.Compare(g.Object); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(f.Field, g.Field), cmp.Compare(f.Key, g.Key), f.Location.Compare(g.Location), cmp.Compare(f.Message, g.Message))
}
