package reference

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Source is what the pages take from the Go files of one package.
type Source struct {
	packageComment string
	// constants holds the text constants by the name of their type.
	constants map[string][]constant
	variables map[string]variable
}

type constant struct{ value, comment string }

type variable struct {
	value   ast.Expr
	comment string
}

// Declarations reads the package in a folder below internal/.
func Declarations(t *testing.T, dir string) *Source {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(Root(t), "internal", dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	source := &Source{constants: map[string][]constant{}, variables: map[string]variable{}}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		source.packageComment = cmp.Or(source.packageComment, file.Doc.Text())
		if filepath.Base(name) == "doc.go" {
			source.packageComment = file.Doc.Text()
		}
		for _, declaration := range file.Decls {
			if group, isGroup := declaration.(*ast.GenDecl); isGroup {
				source.add(group)
			}
		}
	}
	return source
}

func (s *Source) add(group *ast.GenDecl) {
	for i, spec := range group.Specs {
		named, isNamed := spec.(*ast.ValueSpec)
		if !isNamed || len(named.Values) != 1 {
			continue
		}
		comment := named.Doc.Text()
		if i == 0 {
			comment = cmp.Or(comment, group.Doc.Text())
		}
		if group.Tok == token.VAR {
			s.variables[named.Names[0].Name] = variable{value: named.Values[0], comment: comment}
			continue
		}
		if value, err := strconv.Unquote(types.ExprString(named.Values[0])); err == nil && named.Type != nil {
			typeName := types.ExprString(named.Type)
			s.constants[typeName] = append(s.constants[typeName], constant{value: value, comment: withoutName(comment, named.Names[0].Name)})
		}
	}
}

// withoutName turns "Skipped is a kind that --skip names" into "A kind that --skip names", since users never see Go's names.
func withoutName(comment, name string) string {
	for _, verb := range []string{" is ", " are "} {
		if rest, found := strings.CutPrefix(comment, name+verb); found {
			return strings.ToUpper(rest[:1]) + rest[1:]
		}
	}
	return comment
}

// Comment is that of a variable.
func (s *Source) Comment(name string) string { return s.variables[name].comment }

// Elements lists the expressions in the literal that a variable is set to.
func (s *Source) Elements(name string) []string {
	var elements []string
	if literal, isLiteral := s.variables[name].value.(*ast.CompositeLit); isLiteral {
		for _, element := range literal.Elts {
			elements = append(elements, types.ExprString(element))
		}
	}
	return elements
}
