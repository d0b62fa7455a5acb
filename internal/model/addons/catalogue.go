package addons

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"secret-audit/internal/model/kinds"
	"secret-audit/internal/util/datafile"
)

//go:embed data/*.yaml
var files embed.FS

var builtin = sync.OnceValue(func() []*Addon {
	names, _ := fs.Glob(files, "data/*.yaml")
	all := make([]*Addon, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name) // It is embedded.
		datafile.MustDecode(name, text, &all[i])
	}
	return all
})

// Catalogue is the built-in add-ons with a user's own, which replace those of the same name. Never change them.
func Catalogue(own []*Addon) []*Addon {
	kept := slices.DeleteFunc(slices.Clone(builtin()), func(a *Addon) bool {
		return slices.ContainsFunc(own, func(b *Addon) bool { return a.Name == b.Name })
	})
	return append(kept, own...)
}

// Reads reports whether one of some add-ons has a use for the objects of a kind.
func Reads(all []*Addon, kind Kind) bool {
	return slices.ContainsFunc(all, func(a *Addon) bool { return a.Reads(kind) })
}

// Reads reports whether the add-on has a setting that the objects of a kind may hold.
func (a *Addon) Reads(kind Kind) bool {
	for _, setting := range a.Settings {
		if slices.Contains(setting.Kinds(), kind) {
			return true
		}
	}
	return false
}

// Kinds lists the kinds whose objects may hold the setting: those in Of, and ConfigMaps if it has a Key.
func (s *Setting) Kinds() []Kind {
	if s.Key == "" || slices.Contains(s.Of, kinds.ConfigMap) {
		return s.Of
	}
	return append(slices.Clip(s.Of), kinds.ConfigMap)
}
