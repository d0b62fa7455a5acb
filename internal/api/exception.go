package api

import (
	"strings"

	"secret-audit/internal/api/ident"
)

// GapRule is the rule by which an exception names a gap.
const GapRule = "gap"

// Names reports whether a pattern of the form [KIND/][NAMESPACE/]NAME fits an object. A space may stand for the first slash.
func Names(pattern string, o ident.Object) bool {
	pattern = strings.Replace(pattern, " ", "/", 1)
	kind, rest, _ := strings.Cut(pattern, "/")
	fits := func(pattern string) bool {
		stable := ident.Object{Namespace: o.Namespace, Name: ident.StableName(o.Name)}
		if !strings.Contains(pattern, "/") {
			return ident.Glob(pattern, o.Name) || ident.Glob(pattern, stable.Name)
		}
		return ident.Glob(pattern, o.Path()) || ident.Glob(pattern, stable.Path())
	}
	return fits(pattern) || strings.EqualFold(kind, o.Kind) && fits(rest)
}

// Exception is an entry of the settings that accepts findings or a gap.
type Exception struct {
	// Rule, Object, Field and Subject choose what it accepts, as the settings write them.
	Rule    string `json:"rule"`
	Object  string `json:"object,omitempty"`
	Field   string `json:"field,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Secrets are patterns. With them, it accepts only that part of a subject's reach.
	Secrets []string `json:"secrets,omitempty"`
	Reason  string   `json:"reason"`
	// Expires is the last day on which it holds, as YYYY-MM-DD in UTC.
	Expires  string         `json:"expires,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	// State is applied, expired or unused, or unchecked where the run did not look at all that it could match.
	State ExceptionState `json:"state"`
}

// ExceptionState says what became of an exception, or of an entry of expected, in a run.
type ExceptionState string

// The states of an exception.
const (
	Applied ExceptionState = "applied"
	Expired ExceptionState = "expired"
	Unused  ExceptionState = "unused"
	// Unchecked matches nothing in a run that did not look at everything which it could match.
	Unchecked ExceptionState = "unchecked"
)

// Expectation is an entry of the settings' expected: access that is meant.
type Expectation struct {
	// Subjects are patterns, in which {owner} and {namespace} stand for those of each namespace.
	Subjects []string `json:"subjects,omitempty"`
	// Secrets are patterns of the form NAMESPACE/NAME. None stands for all.
	Secrets []string `json:"secrets,omitempty"`
	// Namespaces is a label selector. An empty one takes all.
	Namespaces string `json:"namespaces,omitempty"`
	// Addon stands for that add-on's own accounts at their stock reach, and Namespace says where it runs.
	Addon     string `json:"addon,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Reason    string `json:"reason"`
	// Expires is the last day on which it holds, as YYYY-MM-DD in UTC.
	Expires  string         `json:"expires,omitempty"`
	Location ident.Location `json:"location,omitzero"`
	// State is applied, expired or unused, or unchecked where the run did not look at all that it could match.
	State ExceptionState `json:"state,omitempty"`
}
