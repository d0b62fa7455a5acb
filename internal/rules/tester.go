package rules

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Test runs the tests of a folder of policies, beside the built-in helpers.
func Test(ctx context.Context, policy Policy) ([]api.Test, error) {
	compiler, _, err := compile([]Policy{policy}, true)
	if err != nil {
		return nil, err
	}
	results, err := runTests(ctx, compiler.ParsedModules())
	if err == nil && len(results) == 0 {
		err = fmt.Errorf("%s holds no test: tests are rules named test_... in files that end in _test.rego", policy.Name)
	}
	return results, err
}

func runTests(ctx context.Context, modules map[string]*ast.Module) ([]api.Test, error) {
	outcomes, err := tester.NewRunner().
		SetCompiler(ast.NewCompiler().WithCapabilities(capabilities()).WithEnablePrintStatements(true)).
		SetModules(maps.Clone(modules)).RaiseBuiltinErrors(true).CapturePrintOutput(true).SetParallel(1).RunTests(ctx, nil)
	if err != nil {
		return nil, withoutOperands(err)
	}
	var results []api.Test
	for outcome := range outcomes {
		r := api.Test{Name: outcome.Name, Location: ident.Location{File: outcome.Location.File, Line: outcome.Location.Row}}
		for line := range strings.Lines(string(outcome.Output)) {
			r.Printed = append(r.Printed, strings.TrimSuffix(line, "\n"))
		}
		switch {
		case outcome.Skip:
			continue
		case outcome.Error != nil:
			r.Failure = withoutOperands(outcome.Error).Error()
		case outcome.Fail:
			r.Failure = "its body is false or undefined"
		}
		results = append(results, r)
	}
	// OPA runs them in any order.
	slices.SortFunc(results, func(a, b api.Test) int { return a.Location.Compare(b.Location) })
	return results, nil
}
