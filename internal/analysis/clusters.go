package analysis

import (
	"slices"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
	"secret-audit/internal/model"
)

// findingSite is a finding on a line of a file, whichever cluster that line is deployed to.
type findingSite struct {
	rule, field, key string
	subject          ident.Subject
	object           ident.Object
	location         ident.Location
	// target is set where that is one of the settings', which share nothing.
	target string
}

// reported is what has been reported of a place.
type reported struct {
	role        model.Role
	status      api.Status
	fingerprint string
}

// withoutRepeats drops what an earlier part of the repository has said, and marks the findings of a cluster.
//
// A password on one line is reported for the first cluster that gets it, since one edit mends them all. Access differs
// between clusters, and is reported for each. A chart's other values are reported only where they differ from its defaults,
// and a finding is new if it is new with any one of them.
func (c *cluster) withoutRepeats(findings []api.Finding) []api.Finding {
	if !c.split {
		return findings
	}
	for i := range findings {
		if c.Role == model.Deployed {
			findings[i].Cluster = c.Target
		}
	}
	return slices.DeleteFunc(findings, func(f api.Finding) bool {
		at := findingSite{rule: f.Rule, field: f.Field, key: f.Key, subject: f.Subject, object: f.Object, location: f.Location}
		if c.Role == model.Given {
			at.target = c.Target
		}
		earlier, said := c.said[at]
		if said && c.Role == model.OtherValues && earlier.role == model.OtherValues && urgency(f.Status) > urgency(earlier.status) {
			c.retract(earlier)
			said = false
		}
		if !said || earlier.status == api.Resolved {
			c.said[at] = reported{role: c.Role, status: f.Status, fingerprint: f.Fingerprint}
		}
		if c.Role == model.OtherValues {
			return said && (earlier.status != api.Resolved || f.Status == api.Resolved)
		}
		return said && c.Role == model.Deployed && earlier.status == f.Status && !f.IsAccess()
	})
}

func urgency(status api.Status) int {
	return slices.Index([]api.Status{api.Resolved, api.Existing, api.New}, status)
}

// retract takes back what another values file has said.
func (c *cluster) retract(earlier reported) {
	c.report.Findings = slices.DeleteFunc(c.report.Findings, func(f api.Finding) bool {
		return f.Target == c.Target && f.Fingerprint == earlier.fingerprint && f.Status == earlier.status
	})
}
