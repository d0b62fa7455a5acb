package rules

import (
	"errors"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

// Verdict is what a rule says of a finding. A field without a comment is that of model.Finding.
type Verdict struct {
	Rule     string
	Severity api.Severity
	Object   ident.Object
	Field    string
	Key      string
	Location ident.Location
	Message  string
	Fix      string
	Widened  bool
	// Through names the part of a subject's reach that the finding's chain should show.
	Through string
	// Rank is above 0 for the access rules of which a subject gets only one. The lowest wins a tie in severity.
	Rank int
}

// Finding is the verdict as a new finding.
func (v *Verdict) Finding() model.Finding {
	found := api.Finding{
		Rule: v.Rule, Severity: v.Severity, Status: api.New, Object: v.Object, Field: v.Field, Location: v.Location, Message: v.Message, Fix: v.Fix,
	}
	return model.Finding{Finding: found, Key: v.Key, Widened: v.Widened}
}

// verdict reads one member of a rule's findings: a message, or an object that has one.
func (r *rule) verdict(term *ast.Term) (Verdict, error) {
	v := Verdict{Rule: r.ID, Severity: r.Severity, Fix: r.Fix, Rank: r.rank}
	switch value := term.Value.(type) {
	case ast.String:
		v.Message = string(value)
	case ast.Object:
		if err := value.Iter(v.set); err != nil {
			return v, err
		}
	}
	if v.Message == "" {
		return v, errors.New(`a finding must be a string, or an object with a "message"`)
	}
	_, err := api.ParseSeverity(string(v.Severity))
	return v, err
}

func (v *Verdict) set(key, value *ast.Term) error {
	name, _ := key.Value.(ast.String)
	var text *string
	switch name {
	case "message":
		text = &v.Message
	case "fix":
		text = &v.Fix
	case "field":
		text = &v.Field
	case "key":
		text = &v.Key
	case "through":
		text = &v.Through
	case "severity":
		text = (*string)(&v.Severity)
	case "widened":
		v.Widened = value.Value == ast.Boolean(true)
		return nil
	case "binding":
		v.Object = ident.Object{Kind: textOf(value, "kind"), Namespace: textOf(value, "namespace"), Name: textOf(value, "name")}
		return nil
	case "location":
		v.Location = location(value)
		return nil
	default:
		return fmt.Errorf("a finding has no field %s: use message, fix, field, key, severity, location, through or binding", key)
	}
	s, ok := value.Value.(ast.String)
	if !ok {
		return fmt.Errorf("a finding's %s must be a string", key)
	}
	*text = string(s)
	return nil
}

func textOf(object *ast.Term, key string) string {
	if value := object.Get(ast.InternedTerm(key)); value != nil {
		text, _ := value.Value.(ast.String)
		return string(text)
	}
	return ""
}

func location(term *ast.Term) ident.Location {
	at := ident.Location{File: textOf(term, "file")}
	if line := term.Get(ast.InternedTerm("line")); line != nil {
		number, _ := line.Value.(ast.Number)
		at.Line, _ = number.Int()
	}
	return at
}
