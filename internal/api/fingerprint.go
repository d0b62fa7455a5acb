package api

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sort"
	"strconv"
	"strings"

	"secret-audit/internal/api/ident"
)

// IsAccess reports whether the finding is about a subject's reach.
func (f *Finding) IsAccess() bool { return f.Subject != ident.Subject{} }

// Place is what a finding is about, without its key. It leaves out all that an edit nearby,
// a restart or a new hash suffix changes. No value goes into it.
type Place string

// Place is the finding's. It has no API group, so that fingerprints from before objects had one hold.
func (f *Finding) Place() Place {
	parts := []string{f.Rule, f.Target, f.Subject.String()}
	if !f.IsAccess() {
		kind, name, _ := strings.Cut(f.Field, "/")
		parts = []string{f.Rule, f.Target, f.Object.Kind, f.Object.Namespace, ident.StableName(f.Object.Name), kind, ident.StableName(name)}
	}
	return Place(strings.Join(parts, "\x00"))
}

// SortAndFingerprint sorts findings, worst first, drops repeats and gives each its fingerprint.
func SortAndFingerprint(findings []Finding) []Finding {
	Sort(findings)
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return compare(&a, &b) == 0 })
	occurrences := make(map[[sha256.Size]byte]int, len(findings))
	for i := range findings {
		sum := sha256.Sum256([]byte(string(findings[i].Place()) + "\x00" + findings[i].Key))
		occurrences[sum]++
		if occurrences[sum] > 1 {
			sum = sha256.Sum256(strconv.AppendInt(sum[:], int64(occurrences[sum]), 10))
		}
		findings[i].Fingerprint = hex.EncodeToString(sum[:16])
	}
	return findings
}

// Sort orders findings by severity, rule and object.
func Sort(findings []Finding) { sort.Sort(inOrder(findings)) }

// inOrder compares findings where they lie. slices.SortFunc would copy two for each comparison, and they are large.
type inOrder []Finding

func (f inOrder) Len() int           { return len(f) }
func (f inOrder) Less(i, j int) bool { return compare(&f[i], &f[j]) < 0 }
func (f inOrder) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }

func compare(a, b *Finding) int {
	if a.Severity != b.Severity {
		return a.Severity.Rank() - b.Severity.Rank()
	}
	if a.Rule != b.Rule || a.Target != b.Target || a.Subject != b.Subject {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Target, b.Target), a.Subject.Compare(b.Subject))
	}
	if order := a.Object.Compare(b.Object); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Key, b.Key), a.Location.Compare(b.Location), cmp.Compare(a.Message, b.Message))
}
