package addons

import (
	"slices"
	"strings"
)

// Sources has, for each setting of an add-on, the flags, variables, keys, kinds and fields in which it was sought.
// A snapshot records them, since an object that lacks a setting does not show whether anyone looked.
type Sources map[string][]string

// Sources says where the add-on's settings are sought today.
func (a *Addon) Sources() Sources {
	sources := Sources{}
	for name, setting := range a.Settings {
		controller := setting.controllerSources()
		places := slices.Concat(controller[:], []string{setting.Annotation, setting.Label}, setting.Fields)
		for _, kind := range setting.Of {
			places = append(places, string(kind))
		}
		if places = slices.DeleteFunc(places, func(place string) bool { return place == "" }); len(places) > 0 {
			sources[name] = places
		}
	}
	return sources
}

func (s *Setting) controllerSources() [5]string {
	return [...]string{s.Flag, s.Env, s.Key, s.Versions, strings.Join(s.Before, ",")}
}

// Lack reports whether a setting has a source that is not among these: in the objects of a kind or, where that is empty,
// in a controller and its ConfigMap. Nil Sources lack nothing.
func (sources Sources) Lack(name string, setting *Setting, kind Kind) bool {
	if sources == nil {
		return false
	}
	unsought := func(place string) bool { return place != "" && !slices.Contains(sources[name], place) }
	if kind == "" {
		controller := setting.controllerSources()
		return slices.ContainsFunc(controller[:], unsought)
	}
	hasUnsought := unsought(string(kind)) || unsought(setting.Annotation) || unsought(setting.Label) || slices.ContainsFunc(setting.Fields, unsought)
	return hasUnsought && slices.Contains(setting.Of, kind)
}

// Has reports whether any setting was sought in the objects of a kind.
func (sources Sources) Has(kind Kind) bool {
	for _, places := range sources {
		if slices.Contains(places, string(kind)) {
			return true
		}
	}
	return false
}
