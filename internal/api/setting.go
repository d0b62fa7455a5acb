package api

import "strings"

// OpenSetting is the first add-on of a chain whose route one setting would close, or nil.
func OpenSetting(path []Step) *Through {
	for i := range path {
		if through := path[i].Through; through != nil && through.Cause != "" {
			return through
		}
	}
	return nil
}

// Advice is Fix, with where the setting stands.
func (t *Through) Advice() string {
	if t.Fix == "" || t.Object.Name == "" {
		return t.Fix
	}
	place := t.Object.String()
	if t.Location.File != "" {
		place += " (" + t.Location.String() + ")"
	}
	return strings.TrimSuffix(t.Fix, ".") + ". The setting belongs in " + place + "."
}
