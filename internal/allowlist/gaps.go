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

// ExceptGap applies the exceptions to a gap. base is nil where the run compares with nothing.
// It returns the notes that tell a reviewer what the gap's status alone does not.
func (s *States) ExceptGap(gap *api.Gap, base *model.Model) []api.Note {
	brought := s.gate != nil && gap.Status == api.New
	changed := s.gate != nil && gap.Status == api.Changed
	refused := false
	for i := range s.Exceptions {
		switch e := &s.Exceptions[i]; {
		case !coversGap(e, gap):
		case brought && !s.mergedAhead(e, gap, base):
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
func (s *States) mergedAhead(e *api.Exception, gap *api.Gap, base *model.Model) bool {
	inUse := base != nil && slices.ContainsFunc(base.Gaps, func(old api.Gap) bool { return coversGap(e, &old) })
	return s.gate.SettingsAreMerged && !inUse && slices.Contains([]string{gap.Identity(), gap.What}, e.Object)
}
