package allowlist

import (
	"secret-audit/internal/api/ident"
	"secret-audit/internal/graph"
)

// Of is Accepted.
func (a *Access) Of(s ident.Subject) graph.Set { return a.Accepted(s) }
