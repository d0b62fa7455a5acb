package addons

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"secret-audit/internal/model/kinds"
)

//go:embed data/*.yaml
var files embed.FS

var builtin = sync.OnceValue(func() []*Addon {
	names, _ := fs.Glob(files, "data/*.yaml")
	all := make([]*Addon, len(names))
	for i, name := range names {
		text, err := files.ReadFile(name)
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err = errors.Join(err, decoder.Decode(&all[i])); err != nil {
			panic("addons: " + name + ": " + err.Error())
		}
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

// Reads reports whether some setting is one of the kind's.
func (a *Addon) Reads(kind Kind) bool {
	for _, setting := range a.Settings {
		if slices.Contains(setting.Kinds(), kind) {
			return true
		}
	}
	return false
}

// Kinds lists those whose objects may hold the setting. One with a key stands in ConfigMaps, whatever else it is of.
func (s *Setting) Kinds() []Kind {
	if s.Key == "" || slices.Contains(s.Of, kinds.ConfigMap) {
		return s.Of
	}
	return append(slices.Clip(s.Of), kinds.ConfigMap)
}
