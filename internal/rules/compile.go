package rules

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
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
