package model

import "secret-audit/internal/api"

// Role says what a Comparison stands for.
type Role uint8

// The roles.
const (
	// Given is what the user gave: a cluster, a target of the settings, or the files that nothing else takes.
	Given Role = iota
	// Deployed is a cluster to which Flux or Argo CD deploys.
	Deployed
	// OtherValues is what charts that nothing deploys render with values files beside them. Several comparisons may share its name.
	OtherValues
)

// Comparison is one cluster to report on.
type Comparison struct {
	// Target names it in a report.
	Target string
	Role   Role
	Head   *Model
	// Base, when set, is what Head is compared with.
	Base *Model
	// BaselineGaps are the baselines that Head could not be compared with.
	BaselineGaps []api.Gap
	// Overlaid is set when both lie over a cluster, whose own findings are then left out.
	Overlaid bool
	// Overlays is set where Head holds the overlays of what may be several clusters, and has those that a change touches.
	Overlays []Overlay
}

// Overlay is a part of a Comparison: an overlay with all that may be in its cluster. Its models have no content findings.
type Overlay struct {
	// Name is its folder.
	Name       string
	Head, Base *Model
}

// LayOver puts the head and the base on a cluster. What the change deletes goes from the cluster too.
func (c *Comparison) LayOver(cluster *Model) {
	bare := *cluster
	bare.Findings = nil
	base := &bare
	if c.Base != nil {
		base = bare.Under(c.Base, nil)
	}
	c.Head = bare.Under(c.Head, c.Base)
	c.Base = base
	c.Overlaid = true
}
