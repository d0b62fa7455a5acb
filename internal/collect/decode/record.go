package decode

import (
	"cmp"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// Record is the body of an Event or of a ControllerRevision.
type Record struct {
	// About is the object that an Event is about.
	About ident.Object
	// Text is an Event's message, and TextField the field that holds it.
	Text, TextField string
	// Template is the pod template that a revision keeps. It is nil for a revision of something else, such as a virtual machine.
	Template *Pod
}

// recordOf leaves empty what has an unexpected form, since a revision's data is whatever its controller likes.
func recordOf(o *Object) *Record {
	if o.Type.Kind == kinds.Event {
		return eventOf(o.Source)
	}
	revision, err := Fields[struct {
		Data struct {
			Spec templated `json:"spec"`
		} `json:"data"`
	}](o.Source)
	if err != nil || len(revision.Data.Spec.Template.Spec.Containers) == 0 {
		return &Record{}
	}
	template := &revision.Data.Spec.Template
	template.Path = source.Path{"data", "spec", "template"}
	template.redactNames()
	return &Record{Template: template}
}

func eventOf(raw source.Object) *Record {
	type reference struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Namespace  string `json:"namespace"`
		Name       string `json:"name"`
	}
	// The group events.k8s.io has the second name of each pair.
	event, err := Fields[struct {
		Involved  reference `json:"involvedObject"`
		Regarding reference `json:"regarding"`
		Message   string    `json:"message"`
		Note      string    `json:"note"`
	}](raw)
	if err != nil {
		return &Record{}
	}
	about := cmp.Or(event.Involved, event.Regarding)
	redactEach(&about.APIVersion, &about.Kind, &about.Namespace, &about.Name)
	record := &Record{
		About:     ident.Object{Group: kinds.TypeOf(about.APIVersion, about.Kind).ShownGroup(), Kind: about.Kind, Namespace: about.Namespace, Name: about.Name},
		Text:      event.Message,
		TextField: "message",
	}
	if event.Note != "" {
		record.Text = event.Note
		record.TextField = "note"
	}
	return record
}
