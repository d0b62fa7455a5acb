package run

import (
	"slices"

	"secret-audit/internal/ident"
	"secret-audit/internal/result"
	"secret-audit/internal/source"
)

// place is a finding on a line of a file, whichever cluster that line is deployed to.
type place struct {
	rule, field, key string
	subject          ident.Subject
	object           ident.Object
	location         ident.Location
	// target is set where that is one of the settings', which share nothing.
	target string
}

// withoutRepeats drops what an earlier part of the repository has said, and marks the findings of a cluster.
//
// A password on one line is reported for the first cluster that gets it, since one edit mends them all. Access differs
// between clusters, and is reported for each. A chart's other values are reported only where they differ from its defaults.
func (c *cluster) withoutRepeats(findings []result.Finding) []result.Finding {
	if !c.split {
		return findings
	}
	otherValues := c.Target == source.OtherValues
	for i := range findings {
		if c.Deployed {
			findings[i].Cluster = c.Target
		}
	}
	return slices.DeleteFunc(findings, func(f result.Finding) bool {
		at := place{rule: f.Rule, field: f.Field, key: f.Key, subject: f.Subject, object: f.Object, location: f.Location}
		if !c.Deployed && !otherValues {
			at.target = c.Target
		}
		status, said := c.said[at]
		if !said || status == result.Resolved {
			c.said[at] = f.Status
		}
		if otherValues {
			return said && (status != result.Resolved || f.Status == result.Resolved)
		}
		return said && c.Deployed && status == f.Status && !f.IsAccess()
	})
}
