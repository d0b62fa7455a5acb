package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

// Rule is a rule of the catalogue, with what its METADATA tells the analysis.
type Rule struct {
	api.Rule
	// Needs lists the fields of its input of which one must be set for it to fire.
	Needs []string
	// Audience is set for a rule whose findings say who can read their object, whatever its kind, and NoAudience for
	// one whose findings never do.
	Audience, NoAudience bool
}

// rule is a package under data.rules, with its METADATA.
type rule struct {
	Rule
	findings ast.Ref
	at       ident.Location
	rank     int
	brief    bool
	// needs and reads name fields of the input: see needs.go and reads.go.
	needs [][]string
	reads []listedField
	query func() (rego.PreparedEvalQuery, error)
	cache verdictCache
	// needed holds the paths of needs as indexes of struct fields.
	needed       [][]int
	resolveNeeds sync.Once
}

var rulesRoot = ast.MustParseRef("data.rules")

func rulesOf(modules []*ast.Module, custom bool) ([]*rule, error) {
	var all []*rule
	for _, module := range modules {
		at := module.Package.Location
		if !module.Package.Path.HasPrefix(rulesRoot) || strings.HasSuffix(at.File, "_test.rego") {
			continue
		}
		r, err := ruleOf(module)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", fileAndLine(at), err)
		}
		r.at = ident.Location{File: at.File, Line: at.Row}
		if custom {
			r.Location = r.at
		}
		all = append(all, r)
	}
	return all, nil
}

func ruleOf(module *ast.Module) (*rule, error) {
	pkg := module.Package.Path
	if len(pkg) != len(rulesRoot)+1 {
		return nil, errors.New("a rule's package must be rules.NAME")
	}
	if !slices.ContainsFunc(module.Rules, func(r *ast.Rule) bool {
		return r.Head.Ref().String() == "findings" && r.Head.RuleKind() == ast.MultiValue
	}) {
		return nil, errors.New("a rule must have `findings contains ...`")
	}
	i := slices.IndexFunc(module.Annotations, func(a *ast.Annotations) bool { return a.Scope == "package" })
	if i < 0 || module.Annotations[i].Title == "" {
		return nil, errors.New("a rule needs a METADATA block with a title above its package line")
	}
	meta := module.Annotations[i]
	input, err := inputOf(meta)
	if err != nil {
		return nil, err
	}
	level, _ := meta.Custom["severity"].(string)
	severity, err := api.ParseSeverity(level)
	if err != nil {
		return nil, fmt.Errorf("custom.severity: %w", err)
	}
	fix, _ := meta.Custom["fix"].(string)
	if fix == "" {
		return nil, errors.New("custom.fix must say how to put the finding right")
	}
	needs, err := fieldsListed(meta, "needs")
	if err != nil {
		return nil, err
	}
	reads, err := fieldsRead(meta)
	if err != nil {
		return nil, err
	}
	rank, _ := meta.Custom["rank"].(int)
	name, _ := pkg[len(pkg)-1].Value.(ast.String)
	described := api.Rule{
		ID: strings.ReplaceAll(string(name), "_", "-"), Severity: severity, Input: string(input), Enabled: true,
		Title: meta.Title, Description: strings.TrimSpace(cmp.Or(meta.Description, meta.Title)), Fix: strings.TrimSpace(fix),
	}
	return &rule{
		findings: pkg.Append(ast.StringTerm("findings")),
		rank:     rank,
		needs:    pathsOf(needs),
		reads:    reads,
		brief:    meta.Custom["brief"] == true,
		Rule:     Rule{Rule: described, Needs: needs, Audience: meta.Custom["audience"] == true, NoAudience: meta.Custom["audience"] == false},
	}, nil
}

func fieldsListed(meta *ast.Annotations, key string) ([]string, error) {
	listed, isList := meta.Custom[key].([]any)
	var fields []string
	for _, item := range listed {
		if path, ok := item.(string); ok {
			fields = append(fields, path)
		}
	}
	if meta.Custom[key] != nil && (!isList || len(fields) < len(listed)) {
		return nil, fmt.Errorf("custom.%s must be a list of the input's fields, such as [secret.applied]", key)
	}
	return fields, nil
}

func fieldsRead(meta *ast.Annotations) ([]listedField, error) {
	var given []listedField
	for _, key := range []string{"reads", "quotes"} {
		fields, err := fieldsListed(meta, key)
		if err != nil {
			return nil, err
		}
		for _, path := range pathsOf(fields) {
			given = append(given, listedField{path: path, quoted: key == "quotes"})
		}
	}
	return given, nil
}

func pathsOf(fields []string) [][]string {
	var paths [][]string
	for _, field := range fields {
		paths = append(paths, strings.Split(field, "."))
	}
	return paths
}

func inputOf(meta *ast.Annotations) (Input, error) {
	for _, schema := range meta.Schemas {
		input := Input(strings.TrimPrefix(schema.Schema.String(), "schema."))
		if schema.Path.Equal(ast.InputRootRef) && slices.Contains(Inputs, input) {
			return input, nil
		}
	}
	return "", fmt.Errorf("METADATA must name the input, as in `schemas: [{input: schema.object}]`; the inputs are %v", Inputs)
}
