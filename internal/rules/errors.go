package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// withoutOperands rewrites OPA's errors, which quote the policy's lines and a failed call's operands.
func withoutOperands(err error) error {
	if failure, ok := errors.AsType[*topdown.Error](err); ok {
		what := "the rule failed"
		if function, _, found := strings.Cut(failure.Message, ": "); found && ast.BuiltinMap[function] != nil {
			what = function + " failed"
		} else if failure.Code == topdown.ConflictErr {
			what = "a rule or function gave two different values"
		}
		return fmt.Errorf("%s: %s (%s)", fileAndLine(failure.Location), what, failure.Code)
	}
	list, _ := errors.AsType[ast.Errors](err)
	if one, ok := errors.AsType[*ast.Error](err); ok {
		list = ast.Errors{one}
	}
	var all []error
	for _, e := range list {
		all = append(all, fmt.Errorf("%s: %s (%s)", fileAndLine(e.Location), compileMessage(e), e.Code))
	}
	if len(all) == 0 {
		return errors.New("the policies could not be evaluated")
	}
	return errors.Join(all...)
}

func compileMessage(e *ast.Error) string {
	message, _, _ := strings.Cut(e.Message, "\n")
	if name, ok := strings.CutPrefix(message, "undefined function "); ok && slices.Contains(forbiddenBuiltins, name) {
		return name + " is not available: policies get no network and no environment"
	}
	if quote := strings.IndexAny(message, "\"'"); quote >= 0 {
		return message[:quote] + "…"
	}
	return message
}

func fileAndLine(at *ast.Location) string {
	if at == nil {
		return "policy"
	}
	return fmt.Sprintf("%s:%d", at.File, at.Row)
}
