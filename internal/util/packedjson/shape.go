package packedjson

import (
	"maps"
	"reflect"
	"strings"

	"secret-audit/internal/util/lists"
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

// pathsOf gives the paths of a shape's layout in a struct.
func (u *unpacker) pathsOf(s *shape, structType reflect.Type) [][]int {
	for i := range s.layouts {
		if s.layouts[i].of == structType {
			return s.layouts[i].paths
		}
	}
	if !u.take(len(s.names)+1, reflect.TypeFor[layout]().Size()) {
		return nil
	}
	fields := u.fields.Of(structType, func() map[string][]int { return fieldsOf(structType) })
	paths := lists.Map(s.names, func(name string) []int { return fields[name] })
	s.layouts = append(s.layouts, layout{of: structType, paths: paths})
	return paths
}

// fieldsOf has the path to each member's field. A struct's own field hides that of a struct which it embeds.
func fieldsOf(structType reflect.Type) map[string][]int {
	own, all := map[string][]int{}, map[string][]int{}
	for i := range structType.NumField() {
		field := structType.Field(i)
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "-":
		case name != "":
			own[name] = []int{i}
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			for member, path := range fieldsOf(field.Type) {
				all[member] = append([]int{i}, path...)
			}
		}
	}
	maps.Copy(all, own)
	return all
}
