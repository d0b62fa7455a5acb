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

// reported is what has been reported at a findingSite.
type reported struct {
	status      api.Status
	fingerprint string
}

// isRepeat reports whether an earlier part of the repository has a finding already, and otherwise records the finding.
//
// A password on one line is reported for the first cluster that gets it, since one edit mends them all. Access differs
// between clusters, and is reported for each. A chart's other values are reported only where they differ from its defaults,
// and a finding is new if it is new with any one of them.
func (c *cluster) isRepeat(f *model.Finding) bool {
	f.SetCrossClusterID()
	f.IsCluster = c.Role == model.Deployed
	site := findingSite{rule: f.Rule, field: f.Field, key: f.Key, subject: f.Subject, object: f.Object, location: f.Location}
	if c.Role == model.Given {
		site.target = c.Target
	}
	earlier, isKnown := c.sites[site]
	if isKnown && c.Role == model.OtherValues && urgency(f.Status) > urgency(earlier.status) {
		// This values file makes the finding more urgent than the defaults or another file did. Another file's finding is taken back.
		c.findings = slices.DeleteFunc(c.findings, func(other *model.Finding) bool {
			return other.Target == c.Target && other.Fingerprint == earlier.fingerprint && other.Status == earlier.status
		})
		isKnown = false
	}
	if !isKnown || earlier.status == api.Resolved {
		c.sites[site] = reported{status: f.Status, fingerprint: f.Fingerprint}
	}
	if c.Role == model.OtherValues {
		return isKnown && (earlier.status != api.Resolved || f.Status == api.Resolved)
	}
	return isKnown && c.Role == model.Deployed && earlier.status == f.Status && !f.IsAccess()
}

func urgency(status api.Status) int {
	return slices.Index([]api.Status{api.Resolved, api.Existing, api.New}, status)
}
