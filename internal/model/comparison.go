package model

import "secret-audit/internal/api"

// Role says what a Pair stands for.
type Role uint8

// The roles.
const (
	// Given is what the user gave: a cluster, a target of the settings, or the files that nothing else takes.
	Given Role = iota
	// Deployed is a cluster to which Flux or Argo CD deploys.
	Deployed
	// OtherValues is what charts that nothing deploys render with values files beside them. Several pairs may share its name.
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
}

// LayOver puts both sides on a cluster. What the change deletes goes from the cluster too.
func (p *Comparison) LayOver(cluster *Model) {
	bare := *cluster
	bare.Findings = nil
	base := &bare
	if p.Base != nil {
		base = bare.Under(p.Base, nil)
	}
	p.Head = bare.Under(p.Head, p.Base)
	p.Base = base
	p.Overlaid = true
}
