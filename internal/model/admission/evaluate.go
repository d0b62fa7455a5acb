package admission

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	plugin "k8s.io/apiserver/pkg/admission/plugin/cel"

	"secret-audit/internal/util/lists"
)

// mostSteps bounds the work on one policy for one sort of request. Past it, every result is unknown.
const mostSteps = 50_000

// evaluation works out a policy's expressions for all requests of some sort at once. A result that it gives is the one
// that each such request gets, unless that request gets an error.
type evaluation struct {
	// scope holds the policy's inputs, and after them the variables of the comprehensions that are under way.
	scope []binding
	// variables are those that the expression at hand may use, and results the ones that have been worked out.
	variables []admissionv1.Variable
	results   map[string]value
	used      *usage
	// uncertain is set once anything was unknown, or an open list was walked. A caller may then be able to cause an error.
	uncertain bool
	steps     int
}

type binding struct {
	name  string
	value value
}

func (e *evaluation) text(expression string) value {
	tree := parse(expression)
	if tree == nil {
		e.uncertain = true
		return nil
	}
	return e.value(tree)
}

func (e *evaluation) value(x ast.Expr) value {
	var v value
	if e.steps++; e.steps <= mostSteps {
		v = e.node(x)
	}
	e.uncertain = e.uncertain || v == nil
	return v
}

func (e *evaluation) node(x ast.Expr) value {
	switch x.Kind() {
	case ast.LiteralKind:
		return x.AsLiteral()
	case ast.IdentKind:
		found, _ := e.lookUp(x.AsIdent())
		return found
	case ast.SelectKind:
		return e.selection(x.AsSelect())
	case ast.ListKind:
		return e.listOf(x.AsList())
	case ast.MapKind:
		return e.mapOf(x.AsMap())
	case ast.CallKind:
		return e.call(x.AsCall())
	case ast.ComprehensionKind:
		return e.comprehension(x.AsComprehension())
	default:
		return nil
	}
}

func (e *evaluation) lookUp(identifier string) (found value, inScope bool) {
	for i := len(e.scope) - 1; i >= 0; i-- {
		if e.scope[i].name == identifier {
			return e.scope[i].value, true
		}
	}
	return nil, false
}

func (e *evaluation) selection(x ast.SelectExpr) value {
	if _, shadowed := e.lookUp(plugin.VariableVarName); x.Operand().AsIdent() == plugin.VariableVarName && !shadowed && !x.IsTestOnly() {
		return e.variable(x.FieldName())
	}
	from := e.value(x.Operand())
	if !x.IsTestOnly() {
		return e.member(from, types.String(x.FieldName()), false)
	}
	if within, isOptional := from.(optional); isOptional && within.empty {
		return types.False
	} else if isOptional {
		from = within.value
	}
	if o, isObject := from.(*object); isObject {
		_, has := o.field(x.FieldName())
		return has
	}
	return nil
}

// variable works out one of the policy's variables, which sees the policy's inputs and the variables before it.
func (e *evaluation) variable(wanted string) value {
	i := slices.IndexFunc(e.variables, func(v admissionv1.Variable) bool { return v.Name == wanted })
	if i < 0 {
		return nil
	}
	if result, known := e.results[wanted]; known {
		return result
	}
	scope, variables := e.scope, e.variables
	e.scope, e.variables = slices.Clip(scope[:inputCount]), variables[:i]
	e.results[wanted] = e.text(variables[i].Expression)
	e.scope, e.variables = scope, variables
	return e.results[wanted]
}

// member is from.key or from[key]. With isOptional, or from an optional value, it is from.?key.
func (e *evaluation) member(from, key value, isOptional bool) value {
	if within, fromOptional := from.(optional); fromOptional && within.empty {
		return within
	} else if fromOptional {
		from, isOptional = within.value, true
	}
	var found, has value
	switch from := e.spelledOut(from).(type) {
	case *object:
		if text, isText := e.spelledOut(key).(types.String); isText {
			found, has = from.field(string(text))
		}
	case *list:
		if i, isIndex := key.(types.Int); isIndex && !from.open && i >= 0 && int(i) < len(from.items) {
			found, has = from.items[i], types.True
		}
	}
	if has == nil || !isOptional {
		return found
	}
	return optional{value: found, empty: has == types.False}
}

func (e *evaluation) listOf(x ast.ListExpr) value {
	if len(x.OptionalIndices()) > 0 {
		return nil
	}
	return &list{items: lists.Map(x.Elements(), e.value)}
}

func (e *evaluation) mapOf(x ast.MapExpr) value {
	made := &object{fields: map[string]value{}}
	for _, written := range x.Entries() {
		entry := written.AsMapEntry()
		key, isText := e.spelledOut(e.value(entry.Key())).(types.String)
		if !isText || entry.IsOptional() {
			return nil
		}
		made.fields[string(key)] = e.value(entry.Value())
	}
	return made
}

// comprehension is a macro such as all, exists, map or filter.
func (e *evaluation) comprehension(x ast.ComprehensionExpr) value {
	over, isList := e.spelledOut(e.value(x.IterRange())).(*list)
	if !isList || x.HasIterVar2() {
		return nil
	}
	result := e.value(x.AccuInit())
	_, collects := result.(*list)
	depth := len(e.scope)
	defer func() { e.scope = e.scope[:depth] }()
	// skipped is set once an item may or may not have added to the result.
	skipped := over.open
	for _, item := range over.items {
		e.scope = append(e.scope[:depth], binding{x.AccuVar(), result}, binding{x.IterVar(), item})
		if e.value(x.LoopCondition()) == types.False {
			break
		}
		if next := e.value(x.LoopStep()); next == nil && collects {
			skipped = true
		} else {
			result = next
		}
	}
	if skipped {
		e.uncertain = true
		result = withOtherItems(result, x.LoopStep())
	}
	e.scope = append(e.scope[:depth], binding{x.AccuVar(), result})
	return e.value(x.Result())
}

// withOtherItems is what is known of a macro's result once unknown items have been through its step too.
// One item that fails settles all, and one that passes settles exists. What map and filter have collected stays.
func withOtherItems(result value, step ast.Expr) value {
	if collected, isList := result.(*list); isList {
		return &list{items: collected.items, open: true}
	}
	function := step.AsCall().FunctionName()
	if function == operators.LogicalAnd && result == types.False || function == operators.LogicalOr && result == types.True {
		return result
	}
	return nil
}
