package admission

import (
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/util/version"
	plugin "k8s.io/apiserver/pkg/admission/plugin/cel"
	servercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/library"

	"secret-audit/internal/util/cache"
)

// language is the API server's CEL for admission policies: its syntax, types and functions.
var language = sync.OnceValue(func() *cel.Env {
	request, namespace := plugin.BuildRequestType(), plugin.BuildNamespaceType()
	set, err := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).Extend(environment.VersionedOptions{
		IntroducedVersion: version.MajorMinor(1, 0),
		DeclTypes:         []*servercel.DeclType{request, namespace},
		EnvOptions: []cel.EnvOption{
			cel.Variable(plugin.ObjectVarName, cel.DynType),
			cel.Variable(plugin.OldObjectVarName, cel.DynType),
			cel.Variable(plugin.ParamsVarName, cel.DynType),
			cel.Variable(plugin.VariableVarName, cel.DynType),
			cel.Variable(plugin.RequestVarName, request.CelType()),
			cel.Variable(plugin.NamespaceVarName, namespace.CelType()),
			cel.Variable(plugin.AuthorizerVarName, library.AuthorizerType),
			cel.Variable(plugin.RequestResourceAuthorizerVarName, library.ResourceCheckType),
		},
	})
	if err != nil {
		panic("admission: " + err.Error())
	}
	return set.StoredExpressionsEnv()
})

// remembered has what no inventory changes. Policies often share expressions, fix builds many graphs, and a fleet builds
// several at once.
var remembered cache.Shared

type (
	parsedText  string
	checkedText string
)

// parse is nil for an expression that does not parse.
func parse(text string) ast.Expr {
	return cache.Once(&remembered, parsedText(text), func() ast.Expr {
		tree, issues := language().Parse(text)
		if issues.Err() != nil {
			return nil
		}
		return tree.NativeRep().Expr()
	})
}

// compiles reports whether a server would accept an expression.
func compiles(text string) bool {
	return cache.Once(&remembered, checkedText(text), func() bool {
		_, issues := language().Compile(text)
		return issues.Err() == nil
	})
}

// unbounded are the functions whose result may be far larger than their arguments.
var unbounded = []string{"lists.range", "replace", "format", "join"}

// implementations has each function of the language by its name. It picks the overload that fits its arguments.
var implementations = sync.OnceValue(func() map[string]*functions.Overload {
	all := map[string]*functions.Overload{}
	for function, declared := range language().Functions() {
		overloads, _ := declared.Bindings() // A function that has none gives an unknown result.
		for _, overload := range overloads {
			if overload.Operator == function && !slices.Contains(unbounded, function) {
				all[function] = overload
			}
		}
	}
	return all
})

// apply calls a function of the language. It is nil where no overload fits.
func apply(function string, args []ref.Val) ref.Val {
	switch f := implementations()[function]; {
	case f == nil, f.OperandTrait != 0 && (len(args) == 0 || !args[0].Type().HasTrait(f.OperandTrait)):
		return nil
	case len(args) == 1 && f.Unary != nil:
		return f.Unary(args[0])
	case len(args) == 2 && f.Binary != nil:
		return f.Binary(args[0], args[1])
	case f.Function != nil:
		return f.Function(args...)
	}
	return nil
}
