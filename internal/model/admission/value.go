package admission

import (
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// value is what is known of a CEL value in every request of some sort. It is one of the types below, or a ref.Val that is
// no list or map. nil stands for a value that differs between those requests, and for an error.
//
// CEL's own unknowns cannot say "a list that has this item, and any others", which is what a pod that names a Secret is.
type value any

// object is a map or a message.
type object struct {
	fields map[string]value
	// open is set where it may have fields that are not listed.
	open bool
	// revision tells the two forms of something that an update changes. It is 0 for any other object.
	revision int
}

// absent is a field that an open object surely lacks.
type absent struct{}

// list is a list. An open one has its items, and any others before, between and after them.
type list struct {
	items []value
	open  bool
}

// optional is CEL's optional value.
type optional struct {
	value value
	empty bool
}

// name is a text of the question, such as the caller's or the Secret's name. What a policy does with it is recorded, so that
// one verdict serves all the names that the policy cannot tell apart.
type name struct {
	part part
	// text is empty for a name that the policy does not mention, such as that of any member of a group.
	text string
}

// podName is the name of whichever pod is entered. It equals itself, and may equal anything else.
type podName struct{}

func openObject(fields map[string]value) *object { return &object{fields: fields, open: true} }

// field is an object's field, and whether the object has it. Both are nil where that is unknown.
func (o *object) field(key string) (found, has value) {
	found, listed := o.fields[key]
	if _, isAbsent := found.(absent); isAbsent || !listed && !o.open {
		return nil, types.False
	}
	if !listed {
		return nil, nil
	}
	return found, types.True
}

// toCEL is a value as CEL's functions take it, or nil where any part of it is unknown.
func (e *evaluation) toCEL(v value) ref.Val {
	switch v := e.spelledOut(v).(type) {
	case ref.Val:
		return v
	case *list:
		items := make([]ref.Val, len(v.items))
		for i, item := range v.items {
			if items[i] = e.toCEL(item); items[i] == nil {
				return nil
			}
		}
		if !v.open {
			return types.NewRefValList(types.DefaultTypeAdapter, items)
		}
	case *object:
		entries := map[ref.Val]ref.Val{}
		for key, field := range v.fields {
			if entries[types.String(key)] = e.toCEL(field); entries[types.String(key)] == nil {
				return nil
			}
		}
		if !v.open {
			return types.NewRefValMap(types.DefaultTypeAdapter, entries)
		}
	}
	return nil
}

// spelledOut turns a name into a plain value, for an operation that may tell any two apart.
func (e *evaluation) spelledOut(v value) value {
	n, isName := v.(name)
	if !isName {
		return v
	}
	e.used[n.part].whole = true
	if n.text == "" {
		return nil
	}
	return types.String(n.text)
}

// largestResult bounds the length of a text or a list that an expression makes.
const largestResult = 1 << 14

// fromCEL is the result of one of CEL's functions.
func fromCEL(result ref.Val) value {
	if sized, ok := result.(traits.Sizer); result == nil || types.IsUnknownOrError(result) || ok && sized.Size().(types.Int) > largestResult {
		return nil
	}
	switch result := result.(type) {
	case *types.Optional:
		if !result.HasValue() {
			return optional{empty: true}
		}
		return optional{value: fromCEL(result.GetValue())}
	case traits.Lister:
		items := &list{}
		for each := result.Iterator(); each.HasNext() == types.True; {
			items.items = append(items.items, fromCEL(each.Next()))
		}
		return items
	case traits.Mapper:
		return nil
	}
	return result
}
