// Package ident holds the names that every other package shares: objects,
// subjects, sets of Secrets and places in files.
package ident

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// Object names a Kubernetes object. Namespace is empty for cluster-scoped kinds.
type Object struct {
	// Group is the API group of a custom resource, and empty for the kinds that are built into Kubernetes.
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Path is NS/NAME, or NAME alone for a cluster-scoped object.
func (o Object) Path() string {
	if o.Namespace == "" {
		return o.Name
	}
	return o.Namespace + "/" + o.Name
}

// Argument is the object as a command line names it: deployment:prod/api.
func (o Object) Argument() string { return strings.ToLower(o.Kind) + ":" + o.Path() }

func (o Object) String() string { return strings.TrimSuffix(o.Kind+" "+o.Path(), " ") }

// Compare orders objects by namespace, kind and name.
func (o Object) Compare(p Object) int {
	if o.Namespace != p.Namespace {
		return strings.Compare(o.Namespace, p.Namespace)
	}
	if o.Kind != p.Kind {
		return strings.Compare(o.Kind, p.Kind)
	}
	return cmp.Or(strings.Compare(o.Name, p.Name), strings.Compare(o.Group, p.Group))
}

// Location is a place in a file. It is zero for live objects.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line,omitzero"`
}

func (l Location) String() string {
	if l.Line == 0 {
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// Compare orders locations by file and line.
func (l Location) Compare(m Location) int {
	return cmp.Or(cmp.Compare(l.File, m.File), cmp.Compare(l.Line, m.Line))
}

// Kustomize writes ten hex digits, with 0, 1, 3, a and e turned into g, h, k, m and t.
var hashSuffix = regexp.MustCompile(`^-[245-9bcdfghkmt]{10}$`)

// StableName is name without the hash suffix that a Kustomize generator adds.
func StableName(name string) string {
	if cut := len(name) - 11; cut > 0 && name[cut] == '-' && hashSuffix.MatchString(name[cut:]) {
		return name[:cut]
	}
	return name
}
