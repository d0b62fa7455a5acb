package allowlist

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

// coversGap reports whether an exception names a gap: with or without its version, or by its file.
func coversGap(e *api.Exception, gap *api.Gap) bool {
	return e.Rule == api.GapRule && (ident.Glob(e.Object, gap.What) || ident.Glob(e.Object, gap.Identity()) || ident.Glob(e.Object, gap.Location.File))
}

// ExceptGap applies a report's exceptions to a gap. base is nil where the run compares with nothing.
// It returns the notes that tell a reviewer what the gap's status alone does not.
func ExceptGap(report *api.Report, gap *api.Gap, base *model.Model) []api.Note {
	brought := report.IsGate() && gap.Status == api.New
	changed := report.IsGate() && gap.Status == api.Changed
	refused := false
	for i := range report.Exceptions {
		switch e := &report.Exceptions[i]; {
		case !coversGap(e, gap):
		case brought && !mergedAhead(report, e, gap, base):
			refused = true
		default:
			apply(e, &gap.Status, &gap.Exception)
		}
	}
	switch excepted := gap.Status == api.Excepted; {
	case excepted && changed:
		return []api.Note{api.NewNote("The inputs of an excepted gap have changed, and what they deploy was not seen: %s.", gap.What)}
	case !excepted && refused:
		return []api.Note{api.NewNote("A new gap is excepted only by its full name, in an exception that is merged first: {rule: gap, object: %q}.", gap.Identity())}
	}
	return nil
}

// mergedAhead reports whether an exception was merged for a gap that was yet to come. A change may not bring its own
// blind spot, so the exception must be the base's, name the gap in full, and not be there for an older gap of that name.
func mergedAhead(report *api.Report, e *api.Exception, gap *api.Gap, base *model.Model) bool {
	fromBase := report.ConfigFromBase || len(report.ConfigChanges) == 0
	inUse := false
	for i := 0; base != nil && i < len(base.Gaps); i++ {
		inUse = inUse || coversGap(e, &base.Gaps[i])
	}
	return fromBase && !inUse && slices.Contains([]string{gap.Identity(), gap.What}, e.Object)
}
