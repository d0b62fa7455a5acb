package rules

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"

	"secret-audit/internal/api"
	"secret-audit/internal/util/lists"
)

// Input is a kind of input. A rule names the one that it judges in its METADATA.
type Input string

// The kinds of input. Each has a schema of the same name in policies/schemas.
const (
	Object   Input = "object"
	Subject  Input = "subject"
	Workload Input = "workload"
	Secret   Input = "secret"
	Binding  Input = "binding"
	Role     Input = "role"
	Usage    Input = "usage"
	// WeakenedPolicy is given only where two states are compared.
	WeakenedPolicy Input = "policy"
)

// Inputs lists them all.
var Inputs = []Input{Object, Subject, Workload, Secret, Binding, Role, Usage, WeakenedPolicy}

// Engine evaluates rules. It is safe for concurrent use.
type Engine struct {
	rules    []*rule
	byInput  map[Input][]*rule
	compiler *ast.Compiler
	// credentialQuery is the query of IsCredential.
	credentialQuery func() (rego.PreparedEvalQuery, error)
}

// Options are what rules are loaded with.
type Options struct {
	Policies []Policy
	Data     Data
	// Unfiltered ignores what rules say that they need and read. The output must be the same, only slower.
	Unfiltered bool
}

// Data is what rules find under data, beside each other.
type Data struct {
	// Parameters are those of the settings.
	Parameters map[string]any `json:"parameters"`
	// Rated lists the rules to which the settings give a severity. Whoever rates a rule has asked for all its findings.
	Rated []string `json:"rated_rules"`
	Run   Flags    `json:"run"`
}

// Flags holds the words that an advised command needs in order to act on the same input as this run.
type Flags struct {
	// Kubectl chooses the cluster, and Audit all of the input.
	Kubectl []string `json:"kubectl_flags"`
	Audit   []string `json:"audit_flags"`
}

func (d Data) store() (storage.Store, error) {
	text, err := json.Marshal(d)
	if err != nil {
		return nil, errors.New("the settings' parameters must have text as their keys")
	}
	return inmem.NewFromReaderWithOpts(bytes.NewReader(text), inmem.OptReturnASTValuesOnRead(true)), nil
}

// Load compiles the built-in rules together with the users' policies.
func Load(ctx context.Context, options Options) (*Engine, error) {
	compiler, all, err := compile(options.Policies, false)
	if err != nil {
		return nil, err
	}
	store, err := options.Data.store()
	if err != nil {
		return nil, err
	}
	engine := &Engine{rules: all, byInput: map[Input][]*rule{}, compiler: compiler}
	engine.credentialQuery = sync.OnceValues(func() (rego.PreparedEvalQuery, error) {
		return rego.New(rego.Compiler(compiler), rego.Query("data.lib.credential.what(input)")).PrepareForEval(ctx)
	})
	for _, r := range all {
		if options.Unfiltered {
			r.needs = nil
			r.reads = nil
			r.brief = false
		}
		r.query = sync.OnceValues(func() (rego.PreparedEvalQuery, error) {
			return rego.New(
				rego.Store(store),
				rego.Compiler(compiler),
				rego.ParsedQuery(ast.NewBody(ast.NewExpr(ast.NewTerm(r.findings)))),
				rego.StrictBuiltinErrors(true),
				rego.GenerateJSON(func(term *ast.Term, _ *rego.EvalContext) (any, error) { return term.Value, nil }),
			).PrepareForEval(ctx)
		})
		engine.byInput[Input(r.Input)] = append(engine.byInput[Input(r.Input)], r)
	}
	return engine, nil
}

// Catalogue lists the rules, worst first.
func (e *Engine) Catalogue() []api.Rule {
	list := lists.Map(e.rules, func(r *rule) api.Rule { return r.Rule.Rule })
	slices.SortFunc(list, func(a, b api.Rule) int {
		return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), cmp.Compare(a.ID, b.ID))
	})
	return list
}

// Rule describes the rule of that id. It is empty for one that is not loaded, such as a snapshot's finding may have.
func (e *Engine) Rule(id string) Rule {
	for _, r := range e.rules {
		if r.ID == id {
			return r.Rule
		}
	}
	return Rule{}
}

// Evaluate runs the rules of one kind of input against facts, a struct with JSON tags.
// The caller fills in each finding's Object, and its Location where the rule gave none.
func (e *Engine) Evaluate(ctx context.Context, input Input, facts any) ([]Verdict, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	value := reflect.ValueOf(facts)
	var whole ast.Value
	var all []Verdict
	for _, r := range e.byInput[input] {
		if !r.wants(value) {
			continue
		}
		var err error
		if r.reads != nil {
			all, err = r.evaluateCached(ctx, all, value)
		} else {
			if whole == nil {
				whole = toValue(facts)
			}
			all, err = r.evaluate(ctx, all, whole)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// evaluate appends the rule's verdicts to some others.
func (r *rule) evaluate(ctx context.Context, verdicts []Verdict, input ast.Value) ([]Verdict, error) {
	query, err := r.query()
	if err != nil {
		return nil, withoutOperands(err)
	}
	// Left to itself, OPA would start a goroutine for each input to watch the context.
	stop := topdown.NewCancel()
	defer context.AfterFunc(ctx, stop.Cancel)()
	answers, err := query.Eval(ctx, rego.EvalParsedInput(input), rego.EvalMetrics(metrics.NoOp()), rego.EvalExternalCancel(stop))
	if err != nil {
		return nil, cmp.Or(ctx.Err(), withoutOperands(err))
	}
	if len(answers) != 1 {
		return nil, fmt.Errorf("%s: rule %s gave no answer", r.at, r.ID)
	}
	set, _ := answers[0].Expressions[0].Value.(ast.Set) // compile has checked that findings is a set.
	for _, term := range set.Slice() {
		v, err := r.verdict(term)
		if err != nil {
			return nil, fmt.Errorf("%s: rule %s: %w", r.at, r.ID, err)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}
