package diff

import (
	"regexp"
	"slices"
	"strings"

	"secret-audit/internal/model"
	"secret-audit/internal/util/redact"
)

// holderOf is a finding's place without its field.
func holderOf(f *model.Finding) model.Place {
	whole := *f
	whole.Field = ""
	return whole.Place()
}

// respellings pair a finding of a version 1 snapshot with one whose field is spelt otherwise today, the surest first.
var respellings = []likeness{
	func(now, was *model.Finding) bool { return now.Location == was.Location && fits(now.Field, was.Field) },
	// Version 1 took the start of a password such as abc=def for one more key.
	func(now, was *model.Finding) bool {
		rest, ok := strings.CutPrefix(was.Field, now.Field)
		return now.Location == was.Location && ok && strings.IndexAny(rest, " .") == 0
	},
	func(now, was *model.Finding) bool { return fits(now.Field, was.Field) },
}

// pairInexact goes on where pair has stopped, with the base's findings whose fields are not exact.
func (p *pairing) pairInexact() {
	open := map[model.Place][]int{}
	for i := range p.base {
		if p.base[i].Inexact && !p.taken[i] {
			open[holderOf(p.base[i])] = append(open[holderOf(p.base[i])], i)
		}
	}
	if len(open) == 0 {
		return
	}
	p.pair(respellings, open, holderOf)
	// Version 1 could report one credential twice, under a piece of it too.
	for i, was := range p.partners {
		if was == nil || was.Location.Line == 0 {
			continue
		}
		for _, j := range open[holderOf(p.head[i])] {
			p.taken[j] = p.taken[j] || p.base[j].Location == was.Location
		}
	}
}

// standIn is a key that is not shown, or its position.
var standIn = regexp.MustCompile(redact.Withheld + `|#\d+`)

// fits reports whether two fields may be one, since they differ only in what is withheld. A key may have dots in it,
// and version 1 does not say where it ends, so only what stands before and after all that is withheld is compared.
func fits(now, was string) bool {
	a, b := standIn.Split(now, -1), standIn.Split(was, -1)
	if len(b) == 1 {
		return false
	}
	if len(a) == 1 {
		// Today's key is a name only as a whole, as db.server12.password is.
		return strings.HasPrefix(now, b[0]) && strings.HasSuffix(now, b[len(b)-1]) && !strings.HasSuffix(b[0], "[")
	}
	starts := []string{a[0], b[0]}
	ends := []string{a[len(a)-1], b[len(b)-1]}
	slices.SortFunc(starts, byLength)
	slices.SortFunc(ends, byLength)
	return strings.HasPrefix(starts[1], starts[0]) && strings.HasSuffix(ends[1], ends[0])
}

func byLength(a, b string) int { return len(a) - len(b) }
