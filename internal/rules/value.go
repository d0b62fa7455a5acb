package rules

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"secret-audit/internal/api/ident"
)

// toValue turns a struct into Rego's form directly. OPA's own conversion goes
// through JSON text, which costs more than evaluating the rules does.
//
// Every field with a JSON name is present, whatever its omit options, so that a
// rule never meets an undefined field. Only a nil pointer is left out.
func toValue(facts any) ast.Value { return toTerm(facts).Value }

func toTerm(facts any) *ast.Term { return new(converter).term(reflect.ValueOf(facts)) }

// JSON is facts exactly as a rule gets them.
func JSON(facts any) []byte {
	plain, _ := ast.JSON(toValue(facts)) // It holds no reference to resolve.
	text, _ := json.Marshal(plain)       // And nothing that JSON lacks.
	return text
}

// converter makes terms of Go's values.
type converter struct {
	// standIns, when set, takes the place of each location and, while quoted is set, of each name.
	standIns *standIns
	quoted   bool
}

func (c *converter) term(v reflect.Value) *ast.Term {
	switch v.Kind() {
	case reflect.Pointer:
		return c.term(v.Elem())
	case reflect.String:
		if c.quoted && isPlain(v.String()) {
			return ast.StringTerm(c.standIns.name(v.String()))
		}
		return ast.StringTerm(v.String())
	case reflect.Bool:
		return ast.InternedTerm(v.Bool())
	case reflect.Int:
		return ast.InternedTerm(int(v.Int()))
	case reflect.Slice:
		items := make([]*ast.Term, v.Len())
		for i := range items {
			items[i] = c.term(v.Index(i))
		}
		return ast.ArrayTerm(items...)
	case reflect.Map:
		items := make([][2]*ast.Term, 0, v.Len())
		for _, key := range sortedKeys(v) {
			items = append(items, ast.Item(ast.StringTerm(key.String()), c.term(v.MapIndex(key))))
		}
		return ast.ObjectTerm(items...)
	case reflect.Struct:
		if c.standIns != nil && v.Type() == locationType {
			at, _ := reflect.TypeAssert[ident.Location](v)
			return toTerm(c.standIns.location(at))
		}
		if c.standIns != nil || !v.IsZero() {
			return c.object(v)
		}
		cached, _ := zeroCache.Load(v.Type())
		term, ok := cached.(*ast.Term)
		if !ok {
			term = c.object(v)
			zeroCache.Store(v.Type(), term)
		}
		return term
	default:
		panic("rules: input holds a " + v.Kind().String())
	}
}

func sortedKeys(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}

// zeroCache holds one term for each type's zero value, which is most of what a subject's facts are made of.
var zeroCache sync.Map

func (c *converter) object(v reflect.Value) *ast.Term {
	fields := fieldsOf(v.Type())
	items := make([][2]*ast.Term, 0, len(fields))
	for _, f := range fields {
		if value := v.FieldByIndex(f.index); value.Kind() != reflect.Pointer || !value.IsNil() {
			items = append(items, ast.Item(f.name, c.term(value)))
		}
	}
	return ast.ObjectTerm(items...)
}

type field struct {
	key   string
	name  *ast.Term
	index []int
}

var fieldCache sync.Map

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		fields, _ := cached.([]field)
		return fields
	}
	var fields []field
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			for _, inner := range fieldsOf(f.Type) {
				fields = append(fields, field{inner.key, inner.name, append([]int{f.Index[0]}, inner.index...)})
			}
		case name != "" && name != "-":
			fields = append(fields, field{name, ast.StringTerm(name), f.Index})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
