package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"secret-audit/policies"
)

// Policy is a folder of users' Rego.
type Policy struct {
	// Name is how messages call the folder.
	Name string
	FS   fs.FS
}

var builtin = Policy{Name: "policies", FS: policies.FS}

// fixtures builds inputs for tests, and is loaded for nothing else.
const fixtures = "lib/fixture/fixture.rego"

// These built-in functions reach the network, the environment or files.
var forbiddenBuiltins = []string{
	ast.HTTPSend.Name, ast.NetLookupIPAddr.Name, ast.OPARuntime.Name, ast.JSONMatchSchema.Name, ast.JSONSchemaVerify.Name,
}

func capabilities() *ast.Capabilities {
	caps := ast.CapabilitiesForThisVersion()
	caps.AllowNet = []string{}
	caps.Builtins = slices.DeleteFunc(slices.Clone(caps.Builtins), func(b *ast.Builtin) bool {
		return slices.Contains(forbiddenBuiltins, b.Name)
	})
	return caps
}

// compile builds the built-in rules and the users'. withTests adds the users' _test.rego files.
func compile(custom []Policy, withTests bool) (*ast.Compiler, []*rule, error) {
	caps := capabilities()
	modules, err := parse(builtin, caps, withTests)
	if err != nil {
		return nil, nil, err
	}
	modules = slices.DeleteFunc(modules, func(m *ast.Module) bool { return strings.HasSuffix(m.Package.Location.File, "_test.rego") })
	all, err := rulesOf(modules, false)
	if err != nil {
		return nil, nil, err
	}
	ours := len(modules)
	for _, policy := range custom {
		theirs, added, err := parseCustom(policy, caps, withTests, modules[:ours])
		if err != nil {
			return nil, nil, err
		}
		modules = append(modules, theirs...)
		all = append(all, added...)
	}
	compiler := ast.NewCompiler().WithCapabilities(caps).WithKeepModules(withTests).WithEnablePrintStatements(withTests)
	// Checking against the schemas catches a user's misspelt field. Ours are checked in CI, not at each start.
	if len(custom) > 0 {
		if err := checkFields(all); err != nil {
			return nil, nil, err
		}
		schemas, err := inputSchemas()
		if err != nil {
			return nil, nil, err
		}
		compiler = compiler.WithSchemas(schemas).WithUseTypeCheckAnnotations(true)
	}
	byName := map[string]*ast.Module{}
	for i, module := range modules {
		byName[fmt.Sprint(i, module.Package.Location.File)] = module
	}
	compiler.Compile(byName)
	if compiler.Failed() {
		return nil, nil, withoutOperands(compiler.Errors)
	}
	return compiler, all, nil
}

func parseCustom(policy Policy, caps *ast.Capabilities, withTests bool, ours []*ast.Module) ([]*ast.Module, []*rule, error) {
	modules, err := parse(policy, caps, withTests)
	if err != nil {
		return nil, nil, err
	}
	for _, module := range modules {
		if slices.ContainsFunc(ours, func(m *ast.Module) bool { return m.Package.Equal(module.Package) }) {
			return nil, nil, fmt.Errorf("%s: %s is built in: choose another name", fileAndLine(module.Package.Location), module.Package)
		}
	}
	added, err := rulesOf(modules, true)
	if err == nil && len(added) == 0 {
		err = fmt.Errorf("%s holds no rule: a rule is a .rego file in package rules.NAME (see docs/extending.md)", policy.Name)
	}
	return modules, added, err
}

func parse(policy Policy, caps *ast.Capabilities, withTests bool) ([]*ast.Module, error) {
	var modules []*ast.Module
	err := fs.WalkDir(policy.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("policies in %s: %w", policy.Name, err)
		}
		if entry.IsDir() || path.Ext(name) != ".rego" || !withTests && (strings.HasSuffix(name, "_test.rego") || name == fixtures) {
			return nil
		}
		text, err := fs.ReadFile(policy.FS, name)
		if err == nil {
			// Editors on Windows write a byte-order mark, or UTF-16.
			text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		}
		if err != nil {
			return fmt.Errorf("policies in %s: %w", policy.Name, err)
		}
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		module, err := ast.ParseModuleWithOpts(path.Join(policy.Name, name), string(text),
			ast.ParserOptions{ProcessAnnotation: true, Capabilities: caps})
		if err != nil {
			return withoutOperands(err)
		}
		modules = append(modules, module)
		return nil
	})
	return modules, err
}

func readSchema[T any](input Input) (schema T, err error) {
	text, err := policies.FS.ReadFile("schemas/" + string(input) + ".json")
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	return schema, err
}

func inputSchemas() (*ast.SchemaSet, error) {
	set := ast.NewSchemaSet()
	for _, input := range Inputs {
		schema, err := readSchema[any](input)
		if err != nil {
			return nil, err
		}
		set.Put(ast.SchemaRootRef.Append(ast.StringTerm(string(input))), schema)
	}
	return set, nil
}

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
