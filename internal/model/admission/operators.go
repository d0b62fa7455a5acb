package admission

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"secret-audit/internal/util/lists"
)

// call works out an operator or a function. Those that can give a result from a part of their arguments are here,
// and CEL's own library does the rest.
func (e *evaluation) call(x ast.CallExpr) value {
	function, written := x.FunctionName(), x.Args()
	if x.IsMemberFunction() {
		// A function such as sets.contains is written as a member of something that is no value.
		library := x.Target().AsIdent()
		if _, isValue := e.lookUp(library); library != "" && !isValue && implementations()[library+"."+function] != nil {
			function = library + "." + function
		} else {
			written = slices.Concat([]ast.Expr{x.Target()}, written)
		}
	}
	switch function {
	case operators.LogicalAnd:
		return e.logical(written, types.False)
	case operators.LogicalOr:
		return e.logical(written, types.True)
	case operators.Conditional:
		return e.choice(written[0], written[1], written[2])
	}
	args := lists.Map(written, e.value)
	if result, isPartial := e.partialCall(function, args); isPartial {
		return result
	}
	plain := make([]ref.Val, len(args))
	for i, arg := range args {
		if plain[i] = e.toCEL(arg); plain[i] == nil {
			return nil
		}
	}
	return fromCEL(apply(function, plain))
}

// logical is && or ||. One operand that equals decisive settles it, whatever the others are.
func (e *evaluation) logical(operands []ast.Expr, decisive types.Bool) value {
	var result value = !decisive
	for _, operand := range operands {
		switch v := e.value(operand); {
		case isBool(v, decisive):
			return decisive
		case !isBool(v, !decisive):
			result = nil
		}
	}
	return result
}

func isBool(v value, wanted types.Bool) bool {
	b, ok := v.(types.Bool)
	return ok && b == wanted
}

func (e *evaluation) choice(condition, then, otherwise ast.Expr) value {
	switch holds := e.value(condition); {
	case isBool(holds, true):
		return e.value(then)
	case isBool(holds, false):
		return e.value(otherwise)
	}
	if either, ok := e.value(then).(types.Bool); ok && isBool(e.value(otherwise), either) {
		return either
	}
	return nil
}

// partialCall works out the functions that take partly known arguments, and reports whether this is one.
func (e *evaluation) partialCall(function string, args []value) (result value, isPartial bool) {
	if len(args) == 1 {
		within, isOptional := args[0].(optional)
		switch {
		case function == operators.NotStrictlyFalse:
			return types.Bool(!isBool(args[0], false)), true
		case function == overloads.TypeConvertDyn:
			return args[0], true
		case function == "hasValue" && isOptional:
			return types.Bool(!within.empty), true
		case function == "value" && isOptional:
			return within.value, true
		}
	}
	if len(args) != 2 {
		return nil, false
	}
	left, right := args[0], args[1]
	switch function {
	case operators.Equals:
		return e.equal(left, right), true
	case operators.NotEquals:
		return not(e.equal(left, right)), true
	case operators.In:
		return e.contains(right, left), true
	case operators.Index:
		return e.member(left, right, false), true
	case operators.OptSelect, operators.OptIndex:
		return e.member(left, right, true), true
	case "orValue", "or":
		within, isOptional := left.(optional)
		switch {
		case !isOptional:
			return nil, true
		case within.empty:
			return right, true
		case function == "or":
			return within, true
		}
		return within.value, true
	case operators.Add:
		return joined(left, right)
	}
	return e.probe(function, left, right)
}

// probe is a function such as startsWith on a name, and reports whether this is one.
func (e *evaluation) probe(function string, left, right value) (result value, isProbe bool) {
	n, isName := left.(name)
	argument, isText := right.(types.String)
	if !isName || !isText {
		return nil, false
	}
	test := e.used[n.part].probe(function, string(argument))
	if test == nil || n.text == "" {
		return nil, test != nil
	}
	return types.Bool(test(n.text)), true
}

func not(v value) value {
	if b, known := v.(types.Bool); known {
		return !b
	}
	return nil
}

// joined is the sum of two lists, one of which may be unknown.
func joined(left, right value) (result value, isList bool) {
	sum := &list{}
	for _, side := range []value{left, right} {
		if l, ok := side.(*list); ok {
			sum.items = append(sum.items, l.items...)
			sum.open = sum.open || l.open
			isList = true
		} else {
			sum.open = true
		}
	}
	if len(sum.items) > largestResult {
		return nil, isList
	}
	return sum, isList
}

func (e *evaluation) equal(left, right value) value {
	if left == nil || right == nil {
		return nil
	}
	if _, isName := right.(name); isName { // Two names are spelled out below.
		left, right = right, left
	}
	_, leftIsNull := left.(types.Null)
	_, rightIsNull := right.(types.Null)
	if leftIsNull || rightIsNull {
		return types.Bool(leftIsNull && rightIsNull)
	}
	switch l := left.(type) {
	case name:
		if literal, isText := right.(types.String); isText {
			e.used[l.part].compare(string(literal))
			return types.Bool(l.text == string(literal) && l.text != "")
		}
	case podName:
		if _, same := right.(podName); same {
			return types.True
		}
	case *object:
		if r, isObject := right.(*object); isObject && l.revision != 0 && r.revision != 0 {
			return types.Bool(l.revision == r.revision)
		}
	case optional:
		if r, isOptional := right.(optional); isOptional && (l.empty || r.empty) {
			return types.Bool(l.empty && r.empty)
		} else if isOptional {
			return e.equal(l.value, r.value)
		}
	}
	if l, r := e.toCEL(left), e.toCEL(right); l != nil && r != nil {
		return fromCEL(types.Equal(l, r))
	}
	return nil
}

func (e *evaluation) contains(holder, item value) value {
	switch holder := e.spelledOut(holder).(type) {
	case *object:
		if key, isText := e.spelledOut(item).(types.String); isText {
			_, has := holder.field(string(key))
			return has
		}
	case *list:
		sure := !holder.open
		for _, other := range holder.items {
			same := e.equal(item, other)
			if isBool(same, true) {
				return types.True
			}
			sure = sure && same != nil
		}
		if sure {
			return types.False
		}
	}
	return nil
}
