package credentials

import (
	"secret-audit/internal/model/kinds"
	"secret-audit/internal/source"
)

// record searches an Event or a ControllerRevision. All that is found in one has the same area, since nobody edits a record.
func (x *inspection) record() {
	record, area := x.object.Record, InRevision
	switch {
	case x.object.Type.Kind == kinds.Event:
		area = InEvent
		field := record.TextField
		x.scan(textField{name: field, entry: field, field: field, path: source.Path{field}}, record.Text)
	case record.Template != nil:
		x.containers(record.Template)
		x.annotationsOf(record.Template.Meta.Annotations, record.Template.Path)
	default:
		for _, v := range x.valuesAt(source.Path{"data"}) {
			x.keep(leafField(area, v), v)
		}
	}
	x.annotations()
	for i := range x.facts.Candidates {
		x.facts.Candidates[i].Area = area
	}
}
