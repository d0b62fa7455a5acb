package run

import (
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
)

// place is a finding on a line of a file, whichever cluster that line is deployed to.
type place struct {
	rule, field, key string
	status           result.Status
	object           ident.Object
	location         ident.Location
}

// inCluster marks the findings of a cluster that deployers tell apart. A password on one line is reported for the first
// cluster that gets it, since one edit mends them all. Access differs between clusters, and is reported for each.
func (c *cluster) inCluster(findings []result.Finding) []result.Finding {
	for i := range findings {
		findings[i].Cluster = c.Target
	}
	return slices.DeleteFunc(findings, func(f result.Finding) bool {
		at := place{rule: f.Rule, field: f.Field, key: f.Key, status: f.Status, object: f.Object, location: f.Location}
		again := c.said[at] && !f.IsAccess()
		c.said[at] = true
		return again
	})
}
