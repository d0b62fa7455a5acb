package rules

import (
	"reflect"
	"slices"
)

// Most objects hold nothing for any rule, and running Rego on them would take most of a scan. So a rule may list, as
// custom.needs in its METADATA, fields of its input of which one must be set for it to fire:
//
//	needs: [secret.applied, candidates.literal]
//
// A path goes through lists: the second holds if any candidate is literal. A rule that lists none sees every input.

// Wanted reports whether some rule could fire on the facts.
func (e *Engine) Wanted(input Input, facts any) bool {
	value := reflect.ValueOf(facts)
	return slices.ContainsFunc(e.byInput[input], func(r *rule) bool { return r.wants(value) })
}

// MayWant is Wanted for facts that still lack a field which is costly to fill.
func (e *Engine) MayWant(input Input, facts any, lacking string) bool {
	needsIt := func(r *rule) bool {
		return slices.ContainsFunc(r.needs, func(path []string) bool { return path[0] == lacking })
	}
	return e.Wanted(input, facts) || slices.ContainsFunc(e.byInput[input], needsIt)
}

func (r *rule) wants(facts reflect.Value) bool {
	if r.needs == nil {
		return true
	}
	// A rule has one kind of input, and so all of its facts have one type.
	r.resolveNeeds.Do(func() {
		for _, path := range r.needs {
			r.needed = append(r.needed, indexesOf(facts.Type(), path))
		}
	})
	return slices.ContainsFunc(r.needed, func(path []int) bool { return isSet(facts, path) })
}

// indexesOf turns the names of a path into the numbers of fields. checkFields has seen that they exist.
func indexesOf(t reflect.Type, path []string) []int {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if len(path) == 0 || t.Kind() != reflect.Struct {
		return nil
	}
	fields := fieldsOf(t)
	index := fields[slices.IndexFunc(fields, func(f jsonField) bool { return f.key == path[0] })].index
	return slices.Concat(index, indexesOf(t.FieldByIndex(index).Type, path[1:]))
}

// Brief reports whether every rule on an input has said, by custom.brief, that it does not read the long lists.
func (e *Engine) Brief(input Input) bool {
	return !slices.ContainsFunc(e.byInput[input], func(r *rule) bool { return !r.brief })
}

func isSet(v reflect.Value, path []int) bool {
	switch v.Kind() {
	case reflect.Pointer:
		return !v.IsNil() && (len(path) == 0 || isSet(v.Elem(), path))
	case reflect.Map:
		return v.Len() > 0
	case reflect.Slice:
		for i := range v.Len() {
			if len(path) == 0 || isSet(v.Index(i), path) {
				return true
			}
		}
		return false
	}
	if len(path) == 0 || v.Kind() != reflect.Struct {
		return !v.IsZero()
	}
	return isSet(v.Field(path[0]), path[1:])
}
