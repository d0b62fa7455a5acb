package rules

import (
	"context"

	"github.com/open-policy-agent/opa/v1/rego"
)

// ReloadedSecrets names the Secrets for which a workload, given as its facts, asks Reloader to restart it.
// The policies' library knows Reloader's annotations, and is asked so that nothing else has to.
func (e *Engine) ReloadedSecrets(ctx context.Context, workload any) ([]string, error) {
	answers, err := rego.New(
		rego.Compiler(e.compiler),
		rego.Query("data.lib.rotation.reloaded_secrets[name]"),
		rego.ParsedInput(toValue(workload)),
	).Eval(ctx)
	if err != nil {
		return nil, withoutOperands(err)
	}
	var names []string
	for _, answer := range answers {
		name, _ := answer.Bindings["name"].(string) // The rule gives the names of sources.
		names = append(names, name)
	}
	return names, nil
}

// IsCredential reports whether the policies' library takes a candidate for a credential, as the rules on content do.
func (e *Engine) IsCredential(ctx context.Context, candidate any) (bool, error) {
	query, err := e.credentialQuery()
	if err != nil {
		return false, withoutOperands(err)
	}
	answers, err := query.Eval(ctx, rego.EvalParsedInput(toValue(candidate)))
	if err != nil {
		return false, withoutOperands(err)
	}
	return len(answers) > 0, nil
}
