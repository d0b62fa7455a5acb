package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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
	// OPA gives a number as its digits, in the only type here that has a String method.
	numbers := json.MarshalFunc(func(number fmt.Stringer) ([]byte, error) { return []byte(number.String()), nil })
	plain, _ := ast.JSON(toValue(facts)) // Facts hold no reference to resolve, and nothing that JSON lacks.
	text, _ := json.Marshal(plain, json.WithMarshalers(numbers), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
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
		return c.object(v)
	default:
		panic("rules: input holds a " + v.Kind().String())
	}
}

func sortedKeys(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}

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

// jsonField is a field of a struct, or of one that it embeds, under its JSON name.
type jsonField struct {
	key   string
	name  *ast.Term
	index []int
}

var fieldCache sync.Map

func fieldsOf(t reflect.Type) []jsonField {
	if cached, ok := fieldCache.Load(t); ok {
		fields, _ := cached.([]jsonField)
		return fields
	}
	var fields []jsonField
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			for _, inner := range fieldsOf(f.Type) {
				fields = append(fields, jsonField{inner.key, inner.name, append([]int{f.Index[0]}, inner.index...)})
			}
		case name != "" && name != "-":
			fields = append(fields, jsonField{name, ast.StringTerm(name), f.Index})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
