package api

import (
	"github.com/go-json-experiment/json/jsontext"

	"secret-audit/internal/api/ident"
)

// Rule describes a rule of the catalogue.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	// Description says when the rule fires, and why that matters.
	Description string `json:"description"`
	Fix         string `json:"fix"`
	// Input names the kind of input that the rule judges.
	Input string `json:"input"`
	// Enabled is false where the settings switch the rule off.
	Enabled bool `json:"enabled"`
	// Location is set for a user's rule.
	Location ident.Location `json:"location,omitzero"`
}

// Catalogue is the answer of rules. Its kind is "RuleList".
type Catalogue struct {
	Header
	Rules []Rule `json:"rules"`
	// Detailed asks for the whole text of each rule, not a line.
	Detailed bool `json:"-"`
}

// RuleInputs is the answer of rules input. Its kind is "RuleInputList".
type RuleInputs struct {
	Header
	Inputs []RuleInput `json:"inputs"`
}

// RuleInput is what a rule is given for one subject or object.
type RuleInput struct {
	// Schema is object, subject, workload, secret, binding, role or usage.
	Schema string `json:"schema"`
	Name   string `json:"name"`
	// Input follows the schema of that name in policies/schemas.
	Input jsontext.Value `json:"input"`
}

// TestRun is the answer of rules test. Its kind is "TestRun".
type TestRun struct {
	Header
	Tests []Test `json:"tests"`
}

// Test is the outcome of one Rego test.
type Test struct {
	Name     string         `json:"name"`
	Location ident.Location `json:"location"`
	// Printed holds the lines that it wrote with print.
	Printed []string `json:"printed,omitempty"`
	// Failure is absent for a test that passed.
	Failure string `json:"failure,omitempty"`
}
