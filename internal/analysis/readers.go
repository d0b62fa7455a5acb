package analysis

import (
	"iter"
	"slices"

	"secret-audit/internal/allowlist"
	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// readers makes the entries of who-can as a format asks for them. There may be one for each subject in each namespace.
type readers struct {
	*Run
	all     []graph.Reader
	asked   ident.Scope
	stock   *allowlist.Stock
	allowed *allowlist.Access
	// anyCertain is set by survey if a reader other than Kubernetes and the add-ons needs no condition.
	anyCertain bool
}

// survey finds what a list states beside its entries: the add-ons in its header, and the count of conditional entries.
func (r *readers) survey() (conditional int) {
	for _, reader := range r.all {
		for scope := range reader.Scopes() {
			if r.omits(reader) {
				conditional++
				continue
			}
			if reader.AllBuiltin() {
				break
			}
			if !reader.IsBuiltin(scope) {
				isStock := r.stock.AddonOf(reader.Subject) != ""
				r.anyCertain = r.anyCertain || !isStock
				break
			}
		}
	}
	return conditional
}

// conditional lists the conditional entries that are left out of the list, other than Kubernetes' own and the add-ons'.
func (r *readers) conditional() []api.Access {
	entries := make([]api.Access, 0, len(r.all))
	for _, reader := range r.all {
		if r.omits(reader) {
			entries = append(entries, r.entriesOf(reader, api.Fold{Builtin: true, Addons: true})...)
		}
	}
	return slices.DeleteFunc(entries, func(a api.Access) bool { return len(a.Path) == 0 })
}

func (r *readers) omits(reader graph.Reader) bool {
	return reader.Level == api.Conditional && !r.Conditional
}

func (r *readers) entries(fold api.Fold) iter.Seq[[]api.Access] {
	return func(yield func([]api.Access) bool) {
		for _, reader := range r.all {
			if r.omits(reader) {
				return
			}
			if entries := r.entriesOf(reader, fold); len(entries) > 0 && !yield(entries) {
				return
			}
		}
	}
}

// entriesOf gives one entry with no chain for all that is folded as built in, and one for all that is an add-on's.
func (r *readers) entriesOf(reader graph.Reader, fold api.Fold) []api.Access {
	var scopes []ident.Scope
	var folded []api.Access
	for scope := range reader.Scopes() {
		entry := api.Access{Subject: reader.Subject, Secrets: scope, Level: reader.Level, Builtin: reader.IsBuiltin(scope)}
		if !entry.Builtin {
			entry.Addon = r.stock.AddonOf(reader.Subject)
		}
		isFolded := entry.Builtin && fold.Builtin || entry.Addon != "" && fold.Addons
		if !isFolded {
			scopes = append(scopes, scope)
			continue
		}
		if !slices.ContainsFunc(folded, func(a api.Access) bool { return a.Builtin == entry.Builtin }) {
			folded = append(folded, entry)
		}
		if reader.AllBuiltin() {
			break
		}
	}
	more := 0
	if fold.Long && len(scopes) > longestRun {
		r.unexpectedFirst(reader.Subject, scopes)
		scopes, more = scopes[:keptOfRun], len(scopes)-keptOfRun
	}
	entries := reader.Entries(scopes)
	r.stock.MarkEntries(entries)
	r.allowed.Mark(entries, r.asked)
	if more > 0 {
		entries[len(entries)-1].More = more
	}
	return append(entries, folded...)
}

// A subject with more entries at one level than fill a quarter of a screen gets the first few, and a count.
const longestRun, keptOfRun = 12, 3

// unexpectedFirst keeps a stray namespace from being folded away among the hundreds that are meant.
func (r *readers) unexpectedFirst(subject ident.Subject, scopes []ident.Scope) {
	moved := 0
	for i := 0; i < len(scopes) && moved < keptOfRun; i++ {
		if r.allowed.Covering(subject, scopes[i]) == nil {
			scopes[moved], scopes[i] = scopes[i], scopes[moved]
			moved++
		}
	}
}
