// Package source defines what every input hands to the audit: objects with
// their origin, and gaps. Each sub-package reads one kind of input.
package source

import (
	"cmp"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Sink receives what a source reads. It is safe for concurrent use.
type Sink interface {
	// Object takes one object, and owns its JSON from then on. It blocks while the audit is busy.
	Object(Object)
	// Gap records something that should have been read and was not.
	Gap(api.Gap)
	// Note records a remark that does not make the result incomplete.
	Note(text string)
	// Listed records that every object of a kind was delivered, from one
	// namespace or, when namespace is empty, from the whole cluster.
	Listed(kind, namespace string)
}

// Object is one Kubernetes object, never a List. It may hold Secret values.
type Object struct {
	APIVersion string
	Kind       string
	// JSON is the object. It may lack apiVersion and kind, as items of typed
	// lists do. Where a key stands twice, the last wins.
	JSON   []byte
	Origin Origin
}

// Via is the way by which an object arrived.
type Via string

// The ways by which objects arrive.
const (
	Live      Via = "live"
	File      Via = "file"
	Kustomize Via = "kustomize"
	Helm      Via = "helm"
	Etcd      Via = "etcd"
	// Values marks what is no object, but Helm values to be searched for credentials. Its Kind is ValuesKind.
	Values Via = "values"
)

// ValuesKind stands in findings where an object's kind would.
const ValuesKind = "HelmValues"

// Path leads from an object's root to a field. List indexes are decimal.
type Path []string

// To returns a new path that goes on from p.
func (p Path) To(steps ...string) Path { return append(p[:len(p):len(p)], steps...) }

// Locator finds the line that a person would edit.
type Locator interface {
	// Locate finds the field at path, or its nearest ancestor that can be found.
	// A line above 0 asks for that line, counted from 1, of the field's decoded text.
	Locate(path Path, line int) ident.Location
}

// At locates every field of an object at one place.
type At ident.Location

// Locate implements Locator.
func (a At) Locate(Path, int) ident.Location { return ident.Location(a) }

// Below locates the fields of an object that lies at a field of another.
type Below struct {
	Outer Locator
	Field Path
}

// Locate implements Locator.
func (b Below) Locate(path Path, line int) ident.Location {
	return b.Outer.Locate(b.Field.To(path...), line)
}

// Origin says where an object came from.
type Origin struct {
	Via Via
	// Locator is nil for live objects.
	Locator Locator
	// Named is set when the user named the file itself. An object in it that
	// cannot be decoded then stops the run, and is not merely a gap.
	Named bool
	// Authored is set for a file that people write: any that git tracks, and any in a gate. Its
	// objects are judged as they would be applied, whatever marks of an API server they carry.
	Authored bool
	// InListing is set for an item of a JSON List that opens with a resourceVersion of its own, be it empty. A server's
	// listing has that field, and the List that a dry run prints does not.
	InListing bool
	// Fixture is set in a testdata folder that nothing deploys. What is wrong with it is no gap.
	Fixture bool
	// Depth says through how many deployers it is deployed.
	Depth api.Depth
	// Fetched is set where a downloaded chart has rendered it, though its Locator points into the repository.
	Fetched bool
	// Namespace, when set, places an object that names none: a Helm release's namespace.
	Namespace string
	// Chart is the folder of the chart that rendered it or, for Values, that was rendered with them.
	// An OpenShift Template and its objects have the Template's place here.
	Chart string
	// Processed is set on an OpenShift Template whose objects are delivered one by one.
	Processed bool
	// ValuesWithheld is set on a Secret that was listed without its data.
	ValuesWithheld bool
	// Stored is set on a Secret from an etcd snapshot.
	Stored *Stored
	// Generated reports whether the text at path (a line above 0 narrows it, as in
	// Locate) is made anew by each render, and so is written in no file. It may be nil.
	Generated func(path Path, line int) bool
	// Shadowed holds the object's other readings, in which an earlier one of
	// duplicate keys wins. They are only searched for credentials.
	Shadowed []Object
}

// Stored tells how etcd holds a Secret.
type Stored struct {
	// Clear is set when its latest revision is not encrypted.
	Clear bool `json:"clear"`
	// OldClear counts its earlier revisions that are not.
	OldClear int `json:"oldClear"`
	// Freed counts those of them that were compacted away, and lie in free pages of the file.
	Freed int `json:"freed"`
	// Deleted is set when only earlier revisions are left.
	Deleted bool `json:"deleted"`
}

// Dumped reports whether an object of a file is part of a cluster's dump: it has a resourceVersion, or a uid and a List that
// has one. A uid alone is no sign, since a server-side dry run gives a uid and stores nothing. Anyone can write either, so
// they count in no authored file.
func (o Origin) Dumped(resourceVersion, uid string) bool {
	return o.Via == File && !o.Authored && (resourceVersion != "" || o.InListing && uid != "")
}

// Locate is Locator.Locate, or the zero Location for a live object.
func (o Origin) Locate(path Path, line int) ident.Location {
	if o.Locator == nil {
		return ident.Location{}
	}
	return o.Locator.Locate(path, line)
}

// FetchedFor is the origin of an object that a downloaded chart has rendered. Nobody here can edit that chart,
// so the origin points at the line that picks it.
func (o Origin) FetchedFor(pickedAt ident.Location) Origin {
	o.Locator = At(pickedAt)
	o.Fetched = true
	o.Shadowed = nil // What a duplicate key hides is neither deployed nor in this repository.
	return o
}

// Cluster is where a repository's deployers send some objects. It is zero for those that nothing deploys.
type Cluster struct {
	// Name is the folder of an entry point, or a destination.
	Name string
	// Apart is set where the repository shows that it is another cluster than the rest.
	Apart bool
	// IsCopy is set for one deployer's share of what has been handed on already. Name is then that deployer.
	IsCopy bool
}

// Variant is one way to render a chart that nothing deploys.
type Variant struct {
	// Chart is the chart's own namespace, which stays when the chart moves.
	Chart string
	// Values is the path of a values file within the chart's folder, or empty for its defaults.
	Values string
}

// Compare orders variants.
func (v Variant) Compare(other Variant) int {
	return cmp.Or(cmp.Compare(v.Chart, other.Chart), cmp.Compare(v.Values, other.Values))
}
