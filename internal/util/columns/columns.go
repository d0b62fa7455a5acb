// Package columns stores long lists of structs field by field. That takes a tenth of the room of their JSON, and of the
// time to read it. A field goes by its JSON name, so a type may gain and lose fields as it may in JSON.
//
// Each field is a column of numbers, with one number for each struct that has the field:
//
//	Go type        number                          further columns
//	bool, integer  the value
//	string         its index in Texts
//	slice          its length                      NAME[]
//	map            its length                      NAME{key} and NAME{value}
//	pointer        which of the distinct pointers  NAME*, with one entry for each of those
//	struct                                         NAME.FIELD
//
// So []Pod{{Name: "a"}, {Name: "b"}} has the column "" with 2, and "[].name" with 1 and 2. A column is written as the
// varints of the differences between its numbers, and is left out if they are all 0.
//
// An empty slice or map comes back as nil. A type must not contain itself, and a map's keys must be strings.
package columns

import (
	"cmp"
	"reflect"
	"strings"
)

// Table is a packed value.
type Table struct {
	// Texts has each string once, and starts with the empty one. They stay plain, so that a search finds whatever is stored.
	Texts   []string          `json:"texts"`
	Columns map[string][]byte `json:"columns"`
}

// The endings that the names of further columns have.
const (
	ofItems  = "[]"
	ofKeys   = "{key}"
	ofValues = "{value}"
	ofTarget = "*"
)

// field is a field of a struct that JSON would hold.
type field struct {
	reflect.StructField
	column string
}

func fieldsOf(t reflect.Type, column string) []field {
	var fields []field
	for f := range t.Fields() {
		switch name, option, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "-" || !f.IsExported():
		case option == "embed" || f.Anonymous && name == "":
			fields = append(fields, field{f, column})
		default:
			fields = append(fields, field{f, column + "." + cmp.Or(name, f.Name)})
		}
	}
	return fields
}
