package api

import (
	"strings"

	"secret-audit/internal/api/ident"
)

// Addon is an add-on or a platform, of which an answer holds some accounts at their stock reach.
type Addon struct {
	// Name is its id, and Title its name in a sentence.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Narrow names the chart values that take away some of that reach.
	Narrow string `json:"narrow,omitempty"`
}

// Through is how a step goes through an add-on. Its words are those of the add-on's data file.
type Through struct {
	// Addon is its name, such as flux, and Title its name in a sentence.
	Addon, Title string
	// Kind is the kind that is written.
	Kind          string
	ClusterScoped bool
	// Does is the action of a step that uses a login of the add-on's own, and no right.
	Does string
	// Pods is set when the add-on makes a pod for the writer.
	Pods bool
	// Opens says which setting opens the route. It is empty where none would close it.
	Opens string
	// Fix says how to close it, and is empty likewise.
	Fix string
	// Narrow names the chart values that narrow the add-on's own rights.
	Narrow string
	// Cause is the same for the routes that one Fix closes.
	Cause string
	// Object and Location are where the setting stands, or would.
	Object   ident.Object
	Location ident.Location
}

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
