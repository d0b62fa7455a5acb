package analysis

import (
	"slices"

	"secret-audit/internal/analysis/audit"
	"secret-audit/internal/api"
	"secret-audit/internal/auditlog"
	"secret-audit/internal/util/english"
)

// withLog adds the audit logs, if there are any, to the head's reach.
func (c *cluster) withLog(reach audit.Reach) audit.Reach {
	if c.Log == nil {
		return reach
	}
	reach.Record = auditlog.Match(reach.Graph, c.Log)
	reach.Unexplained = reach.Record.Unexplained
	if !slices.ContainsFunc(c.Head.Gaps, mayHideGrants) {
		return reach
	}
	// The binding may lie in what was not seen, unless the log itself names another authorizer.
	reach.Unexplained = slices.DeleteFunc(slices.Clone(reach.Unexplained), func(u *auditlog.RequestGroup) bool {
		return u.Grant.Authorizer == auditlog.RBAC || u.Grant.Authorizer == ""
	})
	if unsure := len(reach.Record.Unexplained) - len(reach.Unexplained); unsure > 0 {
		c.note(api.NewNote("The audit log shows %s that nothing seen allows. The input has gaps, so that is not reported. who-did lists them.", english.Count(unsure, "read")))
	}
	return reach
}

// mayHideGrants reports whether a binding or a role may lie in a gap. The optional kinds hold none.
func mayHideGrants(gap api.Gap) bool { return !gap.Tolerated }

// withLogForBase has no reads: a read is news whenever it is found, where a right can have been unused before.
func (c *cluster) withLogForBase(reach audit.Reach) audit.Reach {
	if c.Log != nil {
		reach.Record = auditlog.Match(reach.Graph, c.Log)
	}
	return reach
}
