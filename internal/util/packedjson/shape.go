package packedjson

import (
	"reflect"
	"strings"
)

// shape is the member names that some objects have in common.
type shape struct {
	names []string
	// layouts has one entry for each struct that such an object has been read into.
	layouts []layout
}

type layout struct {
	of reflect.Type
	// paths has, for each name, the indexes that lead to its field. It has nil for a name that the struct lacks.
	paths [][]int
}

func (s *shape) fieldsIn(structType reflect.Type) [][]int {
	for i := range s.layouts {
		if s.layouts[i].of == structType {
			return s.layouts[i].paths
		}
	}
	paths := make([][]int, len(s.names))
	for i, name := range s.names {
		paths[i] = pathTo(name, structType)
	}
	s.layouts = append(s.layouts, layout{of: structType, paths: paths})
	return paths
}

// pathTo finds a member's field. A struct's own field hides that of a struct which it embeds.
func pathTo(member string, structType reflect.Type) []int {
	var embedded []int
	for i := range structType.NumField() {
		field := structType.Field(i)
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "-":
		case name != "":
			if name == member {
				return []int{i}
			}
		case embedded == nil && field.Anonymous && field.Type.Kind() == reflect.Struct:
			if rest := pathTo(member, field.Type); rest != nil {
				embedded = append([]int{i}, rest...)
			}
		}
	}
	return embedded
}
