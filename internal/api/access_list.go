package api

import (
	"iter"
	"slices"

	"secret-audit/internal/api/ident"
	"secret-audit/internal/util/lists"
)

// AccessList is the answer of who-can and access. Its kind is "AccessList".
type AccessList struct {
	Header
	// Subject is set by access, and absent for who-can.
	Subject ident.Subject `json:"subject,omitzero"`
	// Groups is set when access answers for the caller, and holds the groups that the API server puts it in.
	Groups []string `json:"groups,omitempty"`
	// Secrets is what was asked about.
	Secrets ident.Scope `json:"secrets"`
	// Access is sorted by level, subject and Secrets.
	Access []Access `json:"access"`
	// ConditionalOmitted counts the conditional entries that --conditional would add to Access.
	ConditionalOmitted int `json:"conditionalOmitted"`
	// Conditional holds those entries for one subject, for one Secret, and where nobody but Kubernetes and add-ons is in
	// Access. In who-can it leaves out the entries of Kubernetes and add-ons.
	Conditional ConditionalAccess `json:"conditional,omitempty"`
	// Closed lists the routes that admission policies refuse to the subjects that they keep from these Secrets.
	Closed []ClosedRoute `json:"closed,omitempty"`
	// Consumers is set by who-can for one Secret.
	Consumers []Consumer `json:"consumers,omitzero"`

	// Readers is set by who-can in place of Access. It yields the same, a subject at a time, less what is folded.
	Readers func(Fold) iter.Seq[[]Access] `json:"-"`
}

// ConditionalAccess is entries of the level conditional.
type ConditionalAccess []Access

// SplitConditional parts entries that are sorted by level into the certain ones and the conditional ones.
func SplitConditional(entries []Access) (certain []Access, conditional ConditionalAccess) {
	return lists.SplitAt(entries, func(a Access) bool { return a.Level == Conditional })
}

// Fold says which entries a format only counts. Those need no chain.
type Fold struct {
	// Builtin is for Kubernetes' own identities, and Addons for add-ons' own accounts.
	Builtin, Addons bool
	// Long is for all but the first entries of a subject that has many.
	Long bool
}

// Entries yields the list's entries, wherever it has them.
func (l *AccessList) Entries(fold Fold) iter.Seq[[]Access] {
	if l.Readers != nil {
		return l.Readers(fold)
	}
	return slices.Values([][]Access{l.Access})
}

// Explanation is the answer of explain. Its kind is "Explanation".
type Explanation struct {
	Header
	Subject ident.Subject `json:"subject"`
	Secrets ident.Scope   `json:"secrets"`
	// Access has one entry for each route, strongest and shortest first.
	Access []Access `json:"access"`
	// Closed lists the routes that admission policies refuse to the subject, or to a group of its.
	Closed []ClosedRoute `json:"closed,omitempty"`
	// Cut is set when there are more routes than those listed.
	Cut bool `json:"cut"`
	// ConditionalOmitted is 0, since Access holds the conditional routes too.
	ConditionalOmitted int `json:"conditionalOmitted"`

	// FoldConditional has a table show one conditional route for each cause.
	FoldConditional bool `json:"-"`
}
